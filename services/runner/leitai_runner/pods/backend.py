"""The runner's Kubernetes back end, which gives each build and each bot its own pod."""

import asyncio
import contextlib
import logging
import shlex
import tempfile
from collections.abc import AsyncIterator, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from leitai.v1 import work_pb2 as pb
from leitai_core.errors import Blame, LeitaiError
from leitai_runner.bots.program import Program
from leitai_runner.confinement import finish
from leitai_runner.fake_referee import FakeReferee, FakeRefereeServer
from leitai_runner.metered.process import Placement
from leitai_runner.pods import self_test
from leitai_runner.pods.cluster import Cluster
from leitai_runner.pods.init_container import SetupRequest
from leitai_runner.pods.pod import Pod
from leitai_runner.pods.process import PodProcess, fetch_build_output
from leitai_runner.pods.state import NO_ROOM, pod_failed
from leitai_runner.pods.template import Template
from leitai_runner.processes.bot_process import Exit
from leitai_runner.runtimes import tool_versions
from leitai_runner.runtimes.runtime import DEFAULT, Runtime
from leitai_runner.sandbox.limits import build_memory_mib, files_of
from leitai_runner.sandbox.plan import BOT, PYTHON
from leitai_runner.uploads.build import finish_build
from leitai_runner.uploads.recipe import Recipe

_INSPECT_MEMORY_MIB = 512
_INSPECT_SECONDS = 120
_log = logging.getLogger(__name__)


@dataclass
class PodBackend:
    cluster: Cluster
    template: Template
    fake_referees: FakeRefereeServer
    cores: list[int]
    """One number for each pod that the runner may have at once."""
    runtimes: Mapping[str, Runtime] = field(default_factory=dict)
    """Empty until `inspect_image` has run."""

    def least_cores(self, seats: int, *, realtime: bool) -> int:
        """Return a pod for each seat. A match with more seats than pods takes the whole runner."""
        return min(seats, len(self.cores))

    def confine(self, kind: str, cores: list[int], memory_mib: int) -> "PodConfinement":
        return PodConfinement(self, kind, memory_mib)

    def place(self, cores: list[int]) -> Placement:
        return Placement()

    async def inspect_image(self) -> list[pb.Runtime]:
        """List the image's runtimes from a test pod, so that no bot is blamed for a bad image."""
        while True:
            try:
                return await self._inspect_image()
            except LeitaiError as error:
                if error.code != NO_ROOM:
                    raise
                _log.warning("the runner waits for its first pod: %s", error)
                await asyncio.sleep(1)

    async def _inspect_image(self) -> list[pb.Runtime]:
        script = f"{shlex.join([PYTHON, '-c', tool_versions.IMPORTS])} || exit\n"
        script += f"{shlex.join([PYTHON, '-m', self_test.__name__])} || exit\n"
        script += f"{tool_versions.SCRIPT}true"
        request = SetupRequest(["sh", "-c", script], DEFAULT, _INSPECT_MEMORY_MIB)
        with tempfile.TemporaryDirectory(prefix="leitai-") as folder:
            async with self.open_pods("build", [(request, {})]) as [pod]:
                ended = await finish(PodProcess(pod, Path(folder, "log")), _INSPECT_SECONDS)
        check_test_pod(ended)
        self.runtimes = pod.setup.runtimes
        return tool_versions.describe(pod.setup.runtimes, ended.last_lines)

    @contextlib.asynccontextmanager
    async def open_pods(
        self, kind: str, wanted: Sequence[tuple[SetupRequest, Mapping[str, Path]]]
    ) -> AsyncIterator[list[Pod]]:
        """Start all the pods or none, and remove them when the block ends."""
        pods = [Pod(self.cluster, self.template, kind, request) for request, _ in wanted]
        pairs = zip(pods, wanted, strict=True)
        opening = [asyncio.create_task(pod.open(folders)) for pod, (_, folders) in pairs]
        try:
            await asyncio.gather(*opening)
            yield pods
        finally:
            for each in opening:
                each.cancel()
            try:
                await asyncio.gather(*opening, return_exceptions=True)
            finally:
                await asyncio.gather(*(pod.remove() for pod in pods))


def check_test_pod(ended: Exit) -> None:
    """Raise unless the pod that ran `self_test` confined it."""
    if how := ended.fault or ended.breach:
        raise pod_failed(
            f"the test pod did not outlast a bot that signals its first process: {how}"
        )
    if ended.code:
        raise pod_failed(f"no bot would run in it: {(ended.last_lines or [ended.how])[-1]}")
    if (measured_mib := (ended.peak_memory_bytes or 0) >> 20) < self_test.HELD_MIB * 0.9:
        raise pod_failed(
            f"its container runtime does not report a bot's memory: {self_test.HELD_MIB} MiB "
            f"were measured as {measured_mib}"
        )
    if self_test.NO_CPU_WAIT in ended.last_lines:
        _log.warning(
            "the pods' kernel does not say how long a bot waits for the CPU, so that time cannot "
            "be refunded. Give bots nodes of their own, with the static CPU manager policy"
        )


@dataclass
class PodConfinement:
    pods: PodBackend
    kind: str
    memory_mib: int
    at_once = 0
    _seats: dict[int, Pod] = field(default_factory=dict)

    @contextlib.asynccontextmanager
    async def ready(self, programs: Sequence[Program]) -> AsyncIterator[None]:
        local = {seat: each for seat, each in enumerate(programs) if not each.is_remote}
        wanted = [
            (SetupRequest(each.command, each.runtime, self.memory_mib), files_of(each))
            for each in local.values()
        ]
        async with self.pods.open_pods(self.kind, wanted) as pods:
            self._seats = dict(zip(local, pods, strict=True))
            yield

    def start(
        self, number: int, program: Program, log: Path, address: str, ticket: str
    ) -> PodProcess:
        return PodProcess(self._seats[number], log, address, ticket)

    def fake_referee(self) -> contextlib.AbstractAsyncContextManager[FakeReferee]:
        return self.pods.fake_referees.fake_referee()

    async def build(self, recipe: Recipe, source: Path, names: Collection[str], log: Path) -> bytes:
        memory_mib = build_memory_mib(self.memory_mib)
        request = SetupRequest(recipe.build, recipe.runtime, memory_mib, recipe)
        async with self.pods.open_pods(self.kind, [(request, {BOT: source})]) as [pod]:
            reason = pod.setup.dependency_error
            error = LeitaiError("SUPPLIES_MISSING", reason, Blame.PLATFORM) if reason else None
            await finish_build(PodProcess(pod, log, keeps_pod=True), error)
            return await fetch_build_output(pod, recipe, source.parent)

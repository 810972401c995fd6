"""Holds each build and each bot in a pod of its own."""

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
from leitai_runner.fake_referee import Stage, StageDoor
from leitai_runner.pods.cluster import Cluster
from leitai_runner.pods.orders import Order
from leitai_runner.pods.output import take_output
from leitai_runner.pods.pod import Pod
from leitai_runner.pods.process import PodProcess
from leitai_runner.pods.state import NO_ROOM, pod_failed
from leitai_runner.pods.template import Template
from leitai_runner.runtimes import contents
from leitai_runner.runtimes.runtime import DEFAULT, Runtime
from leitai_runner.sandbox.plan import BOT, PYTHON, RELEASE
from leitai_runner.sandbox.planning import build_memory_mib
from leitai_runner.uploads.building import finish_build
from leitai_runner.uploads.recipe import Recipe

_SURVEY_MEMORY_MIB = 512
_SURVEY_SECONDS = 120
_log = logging.getLogger(__name__)


@dataclass
class Pods:
    cluster: Cluster
    template: Template
    door: StageDoor
    cores: list[int]
    """A number for each pod that it may have."""
    runtimes: Mapping[str, Runtime] = field(default_factory=dict)
    """Known once it has made its `survey`."""

    def least_cores(self, seats: int, *, realtime: bool) -> int:
        """A match of more seats than that has the runner to itself."""
        return min(seats, len(self.cores))

    def confine(self, kind: str, cores: list[int], memory_mib: int) -> "PodConfinement":
        return PodConfinement(self, kind, memory_mib)

    async def survey(self) -> list[pb.Runtime]:
        """Asks the image what it holds. Whatever fails here would be taken for a bot's failure."""
        while True:
            try:
                return await self._survey()
            except LeitaiError as error:
                if error.code != NO_ROOM:
                    raise
                _log.warning("the runner waits for its first pod: %s", error)
                await asyncio.sleep(1)

    async def _survey(self) -> list[pb.Runtime]:
        # A bot that could kill its pod's first process could have any loss played again.
        script = "kill -s KILL 1 2>/dev/null\n"
        script += f"{shlex.join([PYTHON, '-c', contents.IMPORTS])} || exit\n{contents.SCRIPT}true"
        order = Order(["sh", "-c", script], DEFAULT, _SURVEY_MEMORY_MIB)
        with tempfile.TemporaryDirectory(prefix="leitai-") as folder:
            async with self.opened("build", [(order, {})]) as [pod]:
                ended = await finish(PodProcess(pod, Path(folder, "log")), _SURVEY_SECONDS)
        ended.check_fault()
        if ended.code:
            raise pod_failed(f"no bot would run in it: {(ended.last_lines or [ended.how])[-1]}")
        self.runtimes = pod.receipt.runtimes
        return contents.describe(pod.receipt.runtimes, ended.last_lines)

    @contextlib.asynccontextmanager
    async def opened(
        self, kind: str, wanted: Sequence[tuple[Order, Mapping[str, Path]]]
    ) -> AsyncIterator[list[Pod]]:
        """All of them, or none."""
        pods = [Pod(self.cluster, self.template, kind, order) for order, _ in wanted]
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


@dataclass
class PodConfinement:
    pods: Pods
    kind: str
    memory_mib: int
    at_once = 0
    _seats: list[Pod] = field(default_factory=list)

    @contextlib.asynccontextmanager
    async def ready(self, programs: Sequence[Program]) -> AsyncIterator[None]:
        wanted = [
            (
                Order(each.command, each.runtime, self.memory_mib),
                {RELEASE: each.release} | ({BOT: each.folder} if each.folder else {}),
            )
            for each in programs
        ]
        async with self.pods.opened(self.kind, wanted) as self._seats:
            yield

    def start(
        self, number: int, program: Program, log: Path, address: str, ticket: str
    ) -> PodProcess:
        return PodProcess(self._seats[number], log, address, ticket)

    def stage(self) -> contextlib.AbstractAsyncContextManager[Stage]:
        return self.pods.door.stage()

    async def build(self, recipe: Recipe, source: Path, names: Collection[str], log: Path) -> bytes:
        order = Order(recipe.build, recipe.runtime, build_memory_mib(self.memory_mib), recipe)
        async with self.pods.opened(self.kind, [(order, {BOT: source})]) as [pod]:
            lack = pod.receipt.shortage
            shortage = LeitaiError("SUPPLIES_MISSING", lack, Blame.PLATFORM) if lack else None
            await finish_build(PodProcess(pod, log, keeps_pod=True), shortage)
            return await take_output(pod, recipe, source.parent)

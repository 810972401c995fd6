"""The runner's main loop: claims a job whenever a core is free and the other services are up."""

import asyncio
import contextlib
import logging
import tempfile
from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from leitai.v1 import work_pb2 as pb
from leitai_common.rpc.client import Peer
from leitai_common.rpc.logs import about_match
from leitai_common.rpc.overload import OVERLOADED
from leitai_common.rpc.registry_client import RegistryClient
from leitai_core.errors import Blame, LeitaiError
from leitai_core.outside.failures import ENGINE_FAILURES
from leitai_core.rejection import RejectionError
from leitai_runner.confinement import MEMORY_MIB, Backend
from leitai_runner.match import SeatFaultError, check_referee
from leitai_runner.sandbox.cores import CorePool
from leitai_runner.work import metrics
from leitai_runner.work.artifact_cache import ArtifactCache
from leitai_runner.work.jobs import SEAT_STARVED, Job
from leitai_runner.work.ladder_client import LadderClient, Result, under_lease

_RETRY_SECONDS = 0.5
_PING_SECONDS = 10
_BACKOFF_SECONDS = 1
_MAX_BACKOFF_SECONDS = 8
# Only a bot that works hard is ever starved, so it would stand out, and be blamed.
_NO_SUSPECTS = (SEAT_STARVED, *ENGINE_FAILURES)
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Peers:
    ladder: Peer
    referee: Peer
    registry: Peer


class WorkLoop:
    def __init__(
        self, claim_request: pb.ClaimWorkRequest, peers: Peers, backend: Backend, folder: Path
    ) -> None:
        self._claim_request = claim_request
        self._referee = peers.referee
        self._ladder = LadderClient(peers.ladder)
        self._registry = RegistryClient(peers.registry)
        self._artifacts = ArtifactCache(self._ladder, self._registry, folder)
        self._backend = backend
        self._cores = CorePool(backend.cores)
        self._claim_request.slots = self._cores.size
        self._held_by_people = 0
        self._folder = folder
        self._last_error: str | None = None
        self._should_back_off = False
        self._backoff_seconds = _BACKOFF_SECONDS
        self._is_draining = False
        self._drained = asyncio.Event()
        metrics.CORES.set(self._cores.size)

    async def run(self) -> None:
        """Run jobs until cancelled, and then hand back those that are unfinished."""
        async with asyncio.TaskGroup() as jobs:
            while not self._is_draining:
                async with self._cores.borrow(1, 0):
                    work = None if self._is_draining else await self._claim()
                if work and self._is_draining:
                    await under_lease(self._ladder, work, _hand_back)
                elif work:
                    has_cores = asyncio.Event()
                    jobs.create_task(self._run_job(work, has_cores))
                    await has_cores.wait()
        self._drained.set()
        await asyncio.Future()

    async def drain(self) -> None:
        """Stop claiming, and wait for the current jobs to finish."""
        self._is_draining = True
        await self._drained.wait()

    async def _claim(self) -> pb.Work | None:
        if self._should_back_off:
            self._should_back_off = False
            await asyncio.sleep(self._backoff_seconds)
        try:
            # Check the other services first, so that an outage uses up no job's tries.
            async with asyncio.timeout(_PING_SECONDS):
                await check_referee(self._referee)
                await self._registry.games()
            work = await self._ladder.claim(self._claim_request)
        except (LeitaiError, TimeoutError) as error:
            message = str(error) or "The referee or the registry does not answer."
            if message != self._last_error:
                _log.warning("no work can be claimed: %s", message)
            self._last_error = message
            await asyncio.sleep(_RETRY_SECONDS)
            return None
        if self._last_error:
            _log.info("work can be claimed again")
            self._last_error = None
        return work

    async def _run_job(self, work: pb.Work, has_cores: asyncio.Event) -> None:
        job = Job(work, self._backend.runtimes, self._artifacts, self._referee, self._ladder)
        try:
            outcome = await under_lease(self._ladder, work, lambda: self._do(job, has_cores))
        finally:
            has_cores.set()
        metrics.JOBS.labels(job.kind, outcome).inc()
        with _log_context(job):
            _log.info("%s of %s: %s", job.kind, work.spec.game, outcome)

    async def _do(self, job: Job, has_cores: asyncio.Event) -> Result:
        work, report = job.work, pb.Report()
        try:
            async with contextlib.AsyncExitStack() as stack:
                cores = await stack.enter_async_context(self._borrow_cores(work))
                has_cores.set()
                metrics.BUSY_CORES.inc(len(cores))
                stack.callback(metrics.BUSY_CORES.dec, len(cores))
                scratch = tempfile.TemporaryDirectory(dir=self._folder, ignore_cleanup_errors=True)
                folder = Path(stack.enter_context(scratch))
                if work.spec.metered:
                    await job.do(self._backend.place(cores), folder)
                else:
                    memory_mib = work.memory_mib or MEMORY_MIB
                    await job.do(self._backend.confine(job.kind, cores, memory_mib), folder)
        except RejectionError as error:
            rejection = pb.Rejection(
                code=error.code, message=_text(error.cause), remedy=_text(error.remedy)
            )
            report = pb.Report(rejection=rejection)
        except Exception as error:
            with _log_context(job):
                report = self._failed(error, has_begun=bool(job.match_id))
            report.suspect_seats.extend(_suspects(error, job))
            return report, {}
        self._backoff_seconds = _BACKOFF_SECONDS
        report.warnings.extend(map(_text, job.warnings))
        return report, job.files

    @contextlib.asynccontextmanager
    async def _borrow_cores(self, work: pb.Work) -> AsyncIterator[list[int]]:
        spec, people = work.spec, sum(each.human for each in work.match.seats)
        bots = len(work.match.seats) - people or 1
        # Load cannot harm metered bots. A core for each bounds the memory that they may take.
        least = bots if spec.metered else self._backend.least_cores(bots, realtime=spec.realtime)
        if not spec.realtime:
            # Make do without the cores that people hold, which may not come back for an hour.
            least = min(least, self._cores.size - self._held_by_people)
        async with self._cores.borrow(least, least if people else bots) as cores:
            held = len(cores) if people else 0
            self._held_by_people += held
            try:
                yield cores
            finally:
                self._held_by_people -= held

    def _failed(self, error: Exception, *, has_begun: bool) -> pb.Report:
        # Back off, or a broken runner would use up the tries of every job in the queue.
        self._should_back_off = True
        if not isinstance(error, LeitaiError):
            _log.error("a job met a bug, or a broken machine", exc_info=error)
            return pb.Report(fault=_text(f"The runner failed: {error!r}. See its log."))
        _log.warning("a job failed: %s", error)
        if error.code == OVERLOADED or (error.blame is Blame.UNREACHABLE and not has_begun):
            # The job is offered again at once, so give the overloaded service time.
            self._backoff_seconds = min(self._backoff_seconds * 2, _MAX_BACKOFF_SECONDS)
            return pb.Report(handed_back=True)
        return pb.Report(fault=_text(str(error)))


def _suspects(error: Exception, job: Job) -> Sequence[int]:
    """Return the seats whose bots could have caused a fault."""
    if isinstance(error, SeatFaultError):
        return [error.seat]
    if not job.match_id or (isinstance(error, LeitaiError) and error.code in _NO_SUSPECTS):
        return []
    return range(len(job.work.match.seats))


def _log_context(job: Job) -> contextlib.AbstractContextManager[None]:
    return about_match(job.match_id) if job.match_id else contextlib.nullcontext()


async def _hand_back() -> Result:
    return pb.Report(handed_back=True), {}


def _text(text: str) -> str:
    """Make text fit a report. A file name need not be valid Unicode, but a protobuf string must."""
    return text.encode(errors="replace").decode()[:1000]

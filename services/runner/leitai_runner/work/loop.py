"""Claims work whenever a core is free and the services that it needs are there."""

import asyncio
import contextlib
import logging
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from leitai.v1 import work_pb2 as pb
from leitai_common.rpc.client import Peer
from leitai_common.rpc.load import OVERLOADED
from leitai_common.rpc.logs import about_match
from leitai_common.rpc.registry_client import RegistryClient
from leitai_core.errors import Blame, LeitaiError
from leitai_runner.bots.rejection import RejectionError
from leitai_runner.confinement import MEMORY_MIB, Backend
from leitai_runner.match import SeatFaultError, knock
from leitai_runner.sandbox.cores import CorePool
from leitai_runner.work import metrics
from leitai_runner.work.artifact_cache import Shelf
from leitai_runner.work.jobs import SEAT_STARVED, Job
from leitai_runner.work.ladder_client import LadderClient
from leitai_runner.work.lease import Result, under_lease

_RETRY_SECONDS = 0.5
_KNOCK_SECONDS = 10
_REST_SECONDS = 1
_LONGEST_REST_SECONDS = 8
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Peers:
    ladder: Peer
    referee: Peer
    registry: Peer


class WorkLoop:
    def __init__(
        self, who: pb.ClaimWorkRequest, peers: Peers, backend: Backend, folder: Path
    ) -> None:
        self._who = who
        self._referee = peers.referee
        self._ladder = LadderClient(peers.ladder)
        self._registry = RegistryClient(peers.registry)
        self._shelf = Shelf(self._ladder, self._registry, folder)
        self._backend = backend
        self._cores = CorePool(backend.cores)
        self._folder = folder
        self._trouble: str | None = None
        self._should_rest = False
        self._rest_seconds = _REST_SECONDS
        self._is_draining = False
        self._drained = asyncio.Event()
        metrics.CORES.set(self._cores.size)

    async def run(self) -> None:
        """Until it is cancelled, when all work in hand is handed back."""
        async with asyncio.TaskGroup() as jobs:
            while not self._is_draining:
                async with self._cores.borrow(1, 0):
                    work = None if self._is_draining else await self._claim()
                if work and self._is_draining:
                    await under_lease(self._ladder, work, _hand_back)
                elif work:
                    seated = asyncio.Event()
                    jobs.create_task(self._see_through(work, seated))
                    await seated.wait()
        self._drained.set()
        await asyncio.Future()

    async def drain(self) -> None:
        """Claim no more, and see the work in hand through."""
        self._is_draining = True
        await self._drained.wait()

    async def _claim(self) -> pb.Work | None:
        if self._should_rest:
            self._should_rest = False
            await asyncio.sleep(self._rest_seconds)
        try:
            # So that an outage uses up no work's tries.
            async with asyncio.timeout(_KNOCK_SECONDS):
                await knock(self._referee)
                await self._registry.games()
            work = await self._ladder.claim(self._who)
        except (LeitaiError, TimeoutError) as error:
            trouble = str(error) or "The referee or the registry does not answer."
            if trouble != self._trouble:
                _log.warning("no work can be claimed: %s", trouble)
            self._trouble = trouble
            await asyncio.sleep(_RETRY_SECONDS)
            return None
        if self._trouble:
            _log.info("work can be claimed again")
            self._trouble = None
        return work

    async def _see_through(self, work: pb.Work, seated: asyncio.Event) -> None:
        job = Job(work, self._backend.runtimes, self._shelf, self._referee)
        try:
            outcome = await under_lease(self._ladder, work, lambda: self._do(job, seated))
        finally:
            seated.set()
        metrics.JOBS.labels(job.kind, outcome).inc()
        with _about(job):
            _log.info("%s of %s: %s", job.kind, work.spec.game, outcome)

    async def _do(self, job: Job, seated: asyncio.Event) -> Result:
        work, report = job.work, pb.Report()
        try:
            async with contextlib.AsyncExitStack() as stack:
                seats = len(work.match.seats) or 1
                least = self._backend.least_cores(seats, realtime=work.spec.realtime)
                cores = await stack.enter_async_context(self._cores.borrow(least, seats))
                seated.set()
                metrics.BUSY_CORES.inc(len(cores))
                stack.callback(metrics.BUSY_CORES.dec, len(cores))
                own = tempfile.TemporaryDirectory(dir=self._folder, ignore_cleanup_errors=True)
                folder = Path(stack.enter_context(own))
                confinement = self._backend.confine(job.kind, cores, work.memory_mib or MEMORY_MIB)
                await job.do(confinement, folder)
        except RejectionError as error:
            rejection = pb.Rejection(
                code=error.code, message=_text(error.cause), remedy=_text(error.remedy)
            )
            report = pb.Report(rejection=rejection)
        except Exception as error:
            with _about(job):
                report = self._failed(error, has_begun=bool(job.match_id))
            report.suspect_seats.extend(_suspects(error, job))
            return report, {}
        self._rest_seconds = _REST_SECONDS
        report.warnings.extend(map(_text, job.warnings))
        return report, job.files

    def _failed(self, error: Exception, *, has_begun: bool) -> pb.Report:
        # Or a runner that is broken would use up the tries of all the work that there is.
        self._should_rest = True
        if not isinstance(error, LeitaiError):
            _log.error("a job met a bug, or a broken machine", exc_info=error)
            return pb.Report(fault=_text(f"The runner failed: {error!r}. See its log."))
        _log.warning("a job failed: %s", error)
        if error.code == OVERLOADED or (error.blame is Blame.UNREACHABLE and not has_begun):
            # It is due again at once, and whatever is full needs time.
            self._rest_seconds = min(self._rest_seconds * 2, _LONGEST_REST_SECONDS)
            return pb.Report(handed_back=True)
        return pb.Report(fault=_text(str(error)))


def _suspects(error: Exception, job: Job) -> Sequence[int]:
    """The seats whose bots could have caused a fault."""
    if isinstance(error, SeatFaultError):
        return [error.seat]
    # Only a bot that works hard is ever starved, so it would stand out, and be blamed.
    if not job.match_id or (isinstance(error, LeitaiError) and error.code == SEAT_STARVED):
        return []
    return range(len(job.work.match.seats))


def _about(job: Job) -> contextlib.AbstractContextManager[None]:
    return about_match(job.match_id) if job.match_id else contextlib.nullcontext()


async def _hand_back() -> Result:
    return pb.Report(handed_back=True), {}


def _text(text: str) -> str:
    """A bot's file names need not be valid Unicode, as a message must."""
    return text.encode(errors="replace").decode()[:1000]

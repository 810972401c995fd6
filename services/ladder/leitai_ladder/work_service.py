"""The ladder's service for runners, and the clock that keeps them supplied."""

import asyncio
import contextlib
import logging
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Iterator
from concurrent.futures import Executor
from typing import TypeVar, TypeVarTuple

from leitai.v1 import work_pb2 as pb
from leitai.v1.work_pb2_grpc import WorkServiceServicer
from leitai_common.errors import LeitaiError
from leitai_common.rpc import Context, chunks, reporting_errors
from leitai_ladder.files import get_archive
from leitai_ladder.ladder import Ladder
from leitai_ladder.work import clock, leases, reports

_T = TypeVar("_T")
_Given = TypeVarTuple("_Given")
_CLAIM_SECONDS = 5
_TICK_SECONDS = 0.5
_TIDY_SECONDS = 30
_MAX_REPORT_BYTES = 512 << 20
_log = logging.getLogger(__name__)


class WorkService(WorkServiceServicer):
    def __init__(self, ladder: Ladder, threads: Executor) -> None:
        self._ladder = ladder
        self._threads = threads
        self._loop = asyncio.get_running_loop()
        self._waiting = 0
        self._claimed = 0
        self._ticked = asyncio.Event()

    async def run_clock(self) -> None:
        async with asyncio.TaskGroup() as group:
            group.create_task(self._keep_ticking())
            group.create_task(self._keep_tidying())

    async def _keep_ticking(self) -> None:
        ladder, now = self._ladder, self._loop.time
        sound_since = ticked_at = now()
        while True:
            # No lease can be renewed while the ladder or its database is down or held up.
            if now() - ticked_at > ladder.lease_seconds / 2 + _TICK_SECONDS:
                sound_since = now()
            began = now()
            # Enough for the runners that wait, and for as many as came since the last tick.
            depth, self._claimed = max(1, self._waiting + self._claimed), 0
            with _logging_failure("The clock"):
                if began > sound_since + ladder.lease_seconds:
                    await self._do(clock.reclaim_leases, ladder)
                await self._do(clock.advance_seasons, ladder, depth)
                ticked_at = began
            self._ticked.set()
            self._ticked.clear()
            await asyncio.sleep(_TICK_SECONDS)

    async def _keep_tidying(self) -> None:
        while True:
            with _logging_failure("Tidying"):
                await self._do(clock.tidy, self._ladder)
            await asyncio.sleep(_TIDY_SECONDS)

    async def ClaimWork(
        self, request: pb.ClaimWorkRequest, context: Context
    ) -> pb.ClaimWorkResponse:
        give_up = self._loop.time() + _CLAIM_SECONDS
        async with reporting_errors(context):
            while (work := await self._claim(request)) is None:
                self._waiting += 1
                try:
                    await asyncio.wait_for(self._ticked.wait(), give_up - self._loop.time())
                except TimeoutError:
                    return pb.ClaimWorkResponse()
                finally:
                    self._waiting -= 1
        self._claimed += 1
        return pb.ClaimWorkResponse(work=work)

    async def RenewLease(
        self, request: pb.RenewLeaseRequest, context: Context
    ) -> pb.RenewLeaseResponse:
        async with reporting_errors(context):
            await self._do(leases.renew, self._ladder, request.lease)
        return pb.RenewLeaseResponse()

    async def FetchArchive(
        self, request: pb.FetchArchiveRequest, context: Context
    ) -> AsyncIterator[pb.FetchArchiveResponse]:
        async with reporting_errors(context):
            archive = await asyncio.to_thread(get_archive, self._ladder.blobs, request.digest)
        for piece in chunks(archive):
            yield pb.FetchArchiveResponse(data=piece)

    async def ReportWork(
        self, request_iterator: AsyncIterator[pb.ReportWorkRequest], context: Context
    ) -> pb.ReportWorkResponse:
        async with reporting_errors(context):
            report, files = await _receive(request_iterator)
            accepted = await asyncio.to_thread(reports.deliver, self._ladder, report, files)
        return pb.ReportWorkResponse(accepted=accepted)

    async def _claim(self, request: pb.ClaimWorkRequest) -> pb.Work | None:
        claiming = asyncio.ensure_future(self._do(leases.claim, self._ladder, request))
        try:
            return await asyncio.shield(claiming)
        except asyncio.CancelledError:
            # The runner has gone, and will never hear of its lease.
            with contextlib.suppress(LeitaiError):
                if work := await claiming:
                    unwanted = pb.Report(lease=work.lease, handed_back=True)
                    await self._do(reports.deliver, self._ladder, unwanted, dict[str, bytes]())
            raise

    async def _do(self, work: Callable[[*_Given], _T], *given: *_Given) -> _T:
        return await self._loop.run_in_executor(self._threads, work, *given)


@contextlib.contextmanager
def _logging_failure(what: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        _log.error("%s failed: %s", what, error, exc_info=not isinstance(error, LeitaiError))


async def _receive(
    requests: AsyncIterator[pb.ReportWorkRequest],
) -> tuple[pb.Report, dict[str, bytes]]:
    pieces: dict[str, list[bytes]] = defaultdict(list)
    report, size = pb.Report(), 0
    async for request in requests:
        if request.HasField("report"):
            report = request.report
            continue
        pieces[request.chunk.path].append(request.chunk.data)
        size += len(request.chunk.data)
        if size > _MAX_REPORT_BYTES:
            message = f"A report may hold {_MAX_REPORT_BYTES >> 20} MiB. Report a fault instead."
            raise LeitaiError("REPORT_TOO_LARGE", message)
    return report, {path: b"".join(each) for path, each in pieces.items()}

"""WorkService, the gRPC service through which runners claim jobs and report results."""

import asyncio
import contextlib
from collections import defaultdict
from collections.abc import AsyncIterator, Callable
from concurrent.futures import Executor
from typing import TypeVar, TypeVarTuple

from leitai.v1 import work_pb2 as pb
from leitai.v1.work_pb2_grpc import WorkServiceServicer
from leitai_common.rpc.client import Context, chunks, reporting_errors
from leitai_core.errors import LeitaiError
from leitai_core.match.record_budget import MAX_REPORT_BYTES
from leitai_ladder.context import Ladder
from leitai_ladder.entries.builds import rebuild_lost
from leitai_ladder.files import get_archive
from leitai_ladder.work import leases, reports
from leitai_ladder.work.scheduler import Demand, Scheduler

_T = TypeVar("_T")
_Args = TypeVarTuple("_Args")
_CLAIM_SECONDS = 5
_NO_FILES: dict[str, bytes] = {}


class WorkService(WorkServiceServicer):
    def __init__(self, ladder: Ladder, threads: Executor) -> None:
        self._ladder = ladder
        self._threads = threads
        self._loop = asyncio.get_running_loop()
        self._demand = Demand()
        self._scheduler: asyncio.Task[None] | None = None
        self._is_draining = False

    def start_scheduler(self) -> None:
        scheduler = Scheduler(self._ladder, self._demand, self._threads)
        self._scheduler = asyncio.create_task(scheduler.run())

    async def step_down(self) -> None:
        """Stop the scheduler and release waiting runners, so that another replica takes over."""
        self._is_draining = True
        self._demand.wake()
        if self._scheduler:
            if not self._scheduler.cancelling():
                self._scheduler.cancel()
            await asyncio.wait([self._scheduler])

    async def ClaimWork(
        self, request: pb.ClaimWorkRequest, context: Context
    ) -> pb.ClaimWorkResponse:
        deadline = self._loop.time() + _CLAIM_SECONDS
        async with reporting_errors(context):
            while not self._is_draining:
                if work := await self._claim(request):
                    self._demand.note_claim()
                    return pb.ClaimWorkResponse(work=work)
                try:
                    async with asyncio.timeout_at(deadline):
                        await self._demand.wait_for_tick()
                except TimeoutError:
                    break
        return pb.ClaimWorkResponse()

    async def RenewLease(
        self, request: pb.RenewLeaseRequest, context: Context
    ) -> pb.RenewLeaseResponse:
        async with reporting_errors(context):
            await self._in_thread(leases.renew, self._ladder, request.lease)
        return pb.RenewLeaseResponse()

    async def OfferSeat(
        self, request: pb.OfferSeatRequest, context: Context
    ) -> pb.OfferSeatResponse:
        async with reporting_errors(context):
            await self._in_thread(leases.offer_seat, self._ladder, request)
        return pb.OfferSeatResponse()

    async def FetchArchive(
        self, request: pb.FetchArchiveRequest, context: Context
    ) -> AsyncIterator[pb.FetchArchiveResponse]:
        async with reporting_errors(context):
            archive = await asyncio.to_thread(self._archive, request.digest)
        for piece in chunks(archive):
            yield pb.FetchArchiveResponse(data=piece)

    async def ReportWork(
        self, request_iterator: AsyncIterator[pb.ReportWorkRequest], context: Context
    ) -> pb.ReportWorkResponse:
        async with reporting_errors(context):
            report, files = await _receive(request_iterator)
            accepted = await asyncio.to_thread(reports.deliver, self._ladder, report, files)
        return pb.ReportWorkResponse(accepted=accepted)

    def _archive(self, digest: str) -> bytes:
        try:
            return get_archive(self._ladder.blobs, digest)
        except LeitaiError as error:
            if error.code == "FILE_LOST":
                rebuild_lost(self._ladder, digest)
            raise

    async def _claim(self, request: pb.ClaimWorkRequest) -> pb.Work | None:
        claiming = asyncio.ensure_future(self._in_thread(leases.claim, self._ladder, request))
        try:
            return await asyncio.shield(claiming)
        except asyncio.CancelledError:
            # The runner has gone and will never learn of its lease, so hand the job back.
            with contextlib.suppress(LeitaiError):
                if work := await claiming:
                    unwanted = pb.Report(lease=work.lease, handed_back=True)
                    await self._in_thread(reports.deliver, self._ladder, unwanted, _NO_FILES)
            raise

    async def _in_thread(self, work: Callable[[*_Args], _T], *args: *_Args) -> _T:
        return await self._loop.run_in_executor(self._threads, work, *args)


async def _receive(
    requests: AsyncIterator[pb.ReportWorkRequest],
) -> tuple[pb.Report, dict[str, bytes]]:
    pieces: dict[str, list[bytes]] = defaultdict(list)
    report, size = pb.Report(), 0
    async for request in requests:
        if request.HasField("report"):
            report = request.report
            continue
        size += len(request.chunk.data)
        if size <= MAX_REPORT_BYTES:
            pieces[request.chunk.path].append(request.chunk.data)
    # Fail only after reading it all, since a runner that is still writing would miss the error.
    if size > MAX_REPORT_BYTES:
        message = f"A report may hold {MAX_REPORT_BYTES >> 20} MiB. Report only the result."
        raise LeitaiError("REPORT_TOO_LARGE", message)
    return report, {path: b"".join(each) for path, each in pieces.items()}

"""The ladder's service for runners, and the clock that keeps them supplied."""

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
from leitai_ladder.entries.builds import rebuild_lost
from leitai_ladder.files import get_archive
from leitai_ladder.ladder import Ladder
from leitai_ladder.work import leases, reports
from leitai_ladder.work.ticking import Demand, Ticking

_T = TypeVar("_T")
_Given = TypeVarTuple("_Given")
_CLAIM_SECONDS = 5


class WorkService(WorkServiceServicer):
    def __init__(self, ladder: Ladder, threads: Executor) -> None:
        self._ladder = ladder
        self._threads = threads
        self._loop = asyncio.get_running_loop()
        self._demand = Demand()
        self._clock: asyncio.Task[None] | None = None
        self._is_leaving = False

    def start_clock(self) -> None:
        self._clock = asyncio.create_task(Ticking(self._ladder, self._demand, self._threads).run())

    async def step_down(self) -> None:
        """Leaves the clock, and the runners that wait, to another ladder."""
        self._is_leaving = True
        self._demand.wake()
        if self._clock:
            if not self._clock.cancelling():
                self._clock.cancel()
            await asyncio.wait([self._clock])

    async def ClaimWork(
        self, request: pb.ClaimWorkRequest, context: Context
    ) -> pb.ClaimWorkResponse:
        give_up = self._loop.time() + _CLAIM_SECONDS
        async with reporting_errors(context):
            while not self._is_leaving:
                if work := await self._claim(request):
                    self._demand.note_claim()
                    return pb.ClaimWorkResponse(work=work)
                try:
                    async with asyncio.timeout_at(give_up):
                        await self._demand.wait_for_tick()
                except TimeoutError:
                    break
        return pb.ClaimWorkResponse()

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
    # Only now, since a runner that is still writing would not be told why.
    if size > MAX_REPORT_BYTES:
        message = f"A report may hold {MAX_REPORT_BYTES >> 20} MiB. Report only the result."
        raise LeitaiError("REPORT_TOO_LARGE", message)
    return report, {path: b"".join(each) for path, each in pieces.items()}

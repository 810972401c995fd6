"""Calls the ladder's WorkService: claims a job, renews its lease, and reports its outcome."""

import asyncio
import contextlib
import gzip
import logging
import time
from collections.abc import Awaitable, Callable, Iterator, Mapping

import msgspec

from leitai.v1 import work_pb2 as pb
from leitai.v1.registry_pb2 import FileChunk
from leitai.v1.work_pb2_grpc import WorkServiceStub
from leitai_common.rpc.client import Peer, chunks
from leitai_core.digests import digest_of
from leitai_core.errors import Blame, LeitaiError
from leitai_core.match.record_budget import GROWING

Result = tuple[pb.Report, dict[str, bytes]]

_CLAIM_SECONDS = 30
_TRANSFER_SECONDS = 600
_RENEWALS_PER_LEASE = 4
_RETRY_SECONDS = 0.5
_LAST_REPORT_SECONDS = 3
_REPORT_TRIES = 5
"""How often to try a ladder that answers with an error. An unreachable one is waited for."""
_OUTAGE_SECONDS = 3600
_log = logging.getLogger(__name__)


class LadderClient:
    def __init__(self, peer: Peer) -> None:
        self._peer = peer
        self._stub = WorkServiceStub(peer.channel)

    async def claim(self, request: pb.ClaimWorkRequest) -> pb.Work | None:
        response = await self._peer.call(self._stub.ClaimWork, request, _CLAIM_SECONDS)
        return response.work if response.HasField("work") else None

    async def renew(self, lease: str, seconds: float) -> None:
        await self._peer.call(self._stub.RenewLease, pb.RenewLeaseRequest(lease=lease), seconds)

    async def offer_seat(self, request: pb.OfferSeatRequest) -> None:
        await self._peer.call(self._stub.OfferSeat, request, _CLAIM_SECONDS)

    async def archive(self, digest: str) -> bytes:
        request = pb.FetchArchiveRequest(digest=digest)
        with self._peer.errors():
            call = self._stub.FetchArchive(
                request, metadata=self._peer.metadata, timeout=_TRANSFER_SECONDS
            )
            data = b"".join([response.data async for response in call])
        if digest_of(data) != digest:
            raise LeitaiError(
                "DIGEST_MISMATCH",
                f"The ladder's copy of {digest} is damaged. Restore it, or upload the bot again.",
                Blame.PLATFORM,
            )
        return data

    async def report(self, report: pb.Report, files: Mapping[str, bytes]) -> bool:
        def requests() -> Iterator[pb.ReportWorkRequest]:
            yield pb.ReportWorkRequest(report=report)
            for path, data in files.items():
                for piece in chunks(data):
                    yield pb.ReportWorkRequest(chunk=FileChunk(path=path, data=piece))

        response = await self._peer.call(self._stub.ReportWork, requests(), _TRANSFER_SECONDS)
        return response.accepted


async def under_lease(
    ladder: LadderClient, work: pb.Work, do: Callable[[], Awaitable[Result]]
) -> str:
    """Run `do`, report its result, and return the outcome. If cancelled, hand the work back."""
    result: Result = pb.Report(handed_back=True), {}

    async def do_and_report() -> bool:
        nonlocal result
        result = await do()
        return await _deliver(ladder, work, result)

    doing = asyncio.create_task(do_and_report())
    renewing = asyncio.create_task(_renew(ladder, work))
    try:
        await asyncio.wait([doing, renewing], return_when=asyncio.FIRST_COMPLETED)
        if not doing.done() and result[1]:
            # The report in flight may itself be what ended the lease, so wait for its answer.
            await asyncio.wait([doing], timeout=_LAST_REPORT_SECONDS)
    except asyncio.CancelledError:
        await _stop(doing)
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(_deliver(ladder, work, result), _LAST_REPORT_SECONDS)
        raise
    finally:
        renewing.cancel()
    if doing.done() and doing.result():
        return result[0].WhichOneof("outcome") or "done"
    await _stop(doing)
    return "lost"


async def _stop(task: asyncio.Task[bool]) -> None:
    if not task.cancelling():
        task.cancel()
    await asyncio.wait([task])


async def _renew(ladder: LadderClient, work: pb.Work) -> None:
    """Renew the lease until the ladder says that it is lost. The ladder may allow for an outage."""
    interval = pause = max(work.lease_ms / 1000 / _RENEWALS_PER_LEASE, 0.01)
    while True:
        await asyncio.sleep(pause)
        try:
            await ladder.renew(work.lease, max(interval, 1))
            pause = interval
        except LeitaiError as error:
            if error.code == "LEASE_LOST":
                return
            pause = min(interval, _RETRY_SECONDS)


async def _deliver(ladder: LadderClient, work: pb.Work, result: Result) -> bool:
    report, files = result
    report.lease = work.lease
    tries, give_up_at = 0, time.monotonic() + _OUTAGE_SECONDS
    while time.monotonic() < give_up_at:
        try:
            return await ladder.report(report, files)
        except LeitaiError as error:
            if error.code == "LEASE_LOST":
                return False
            if error.code == "REPORT_TOO_LARGE" and "replay" in files:
                _log.warning("a replay is too large to report, so only its result is")
                files = {"result": await asyncio.to_thread(_result_of, files["replay"])}
            elif error.blame is not Blame.UNREACHABLE:
                _log.warning("a report was refused: %s", error)
                tries += 1
                if error.blame is Blame.INPUT or tries == _REPORT_TRIES:
                    fault = pb.Report(fault=f"The ladder refused the runner's report: {error}")
                    fault.suspect_seats.extend(range(len(work.match.seats)))
                    return not report.fault and await _deliver(ladder, work, (fault, {}))
        await asyncio.sleep(_RETRY_SECONDS)
    return False


def _result_of(replay: bytes) -> bytes:
    fields = msgspec.json.decode(gzip.decompress(replay), type=dict[str, msgspec.Raw])
    kept = {name: value for name, value in fields.items() if name not in GROWING}
    return gzip.compress(msgspec.json.encode(kept))

"""Sees one piece of work through: keeps its lease, and reports it whatever happens."""

import asyncio
import contextlib
import gzip
import logging
import time
from collections.abc import Awaitable, Callable

import msgspec

from leitai.v1 import work_pb2 as pb
from leitai_core.errors import Blame, LeitaiError
from leitai_core.match.record_budget import GROWING
from leitai_runner.work.ladder_client import LadderClient

Result = tuple[pb.Report, dict[str, bytes]]

_RENEWALS_A_LEASE = 4
_RETRY_SECONDS = 0.5
_PARTING_SECONDS = 3
_REPORT_TRIES = 5
"""At a ladder that answers and fails. One that does not answer is waited for."""
_OUTAGE_SECONDS = 3600
_log = logging.getLogger(__name__)


async def under_lease(
    ladder: LadderClient, work: pb.Work, do: Callable[[], Awaitable[Result]]
) -> str:
    """Gives how it ended. If it is cancelled, the work is handed back."""
    result: Result = pb.Report(handed_back=True), {}

    async def do_and_report() -> bool:
        nonlocal result
        result = await do()
        return await _deliver(ladder, work, result)

    doing = asyncio.create_task(do_and_report())
    keeping = asyncio.create_task(_keep(ladder, work))
    try:
        await asyncio.wait([doing, keeping], return_when=asyncio.FIRST_COMPLETED)
        if not doing.done() and result[1]:
            # It may be this very report that ended the lease.
            await asyncio.wait([doing], timeout=_PARTING_SECONDS)
    except asyncio.CancelledError:
        await _stop(doing)
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(_deliver(ladder, work, result), _PARTING_SECONDS)
        raise
    finally:
        keeping.cancel()
    if doing.done() and doing.result():
        return result[0].WhichOneof("outcome") or "done"
    await _stop(doing)
    return "lost"


async def _stop(task: asyncio.Task[bool]) -> None:
    if not task.cancelling():
        task.cancel()
    await asyncio.wait([task])


async def _keep(ladder: LadderClient, work: pb.Work) -> None:
    """Returns once the lease is lost. Only the ladder can say so: it may allow for an outage."""
    usual = pause = max(work.lease_ms / 1000 / _RENEWALS_A_LEASE, 0.01)
    while True:
        await asyncio.sleep(pause)
        try:
            await ladder.renew(work.lease, max(usual, 1))
            pause = usual
        except LeitaiError as error:
            if error.code == "LEASE_LOST":
                return
            pause = min(usual, _RETRY_SECONDS)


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

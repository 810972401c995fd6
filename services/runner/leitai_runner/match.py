"""Opens a match at a referee and runs a bot for each of its seats."""

import asyncio
import contextlib
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import grpc
import msgspec

from leitai.v1 import referee_pb2 as pb
from leitai.v1.referee_pb2_grpc import RefereeServiceStub
from leitai_common.rpc.client import Peer, chunks, write
from leitai_common.rpc.overload import OVERLOADED
from leitai_core.errors import Blame, LeitaiError
from leitai_core.match.forfeits import ILLEGAL_MOVE, NO_MOVE
from leitai_core.match.replay import REPLAY_CHANGED
from leitai_runner.processes.bot_group import BotGroup
from leitai_runner.processes.bot_process import Exit
from leitai_runner.seat_control import Call, MeteredReporter, ProcessReporter, Reporter

if TYPE_CHECKING:
    from leitai_runner.metered.group import MeteredGroup

_RETRY_SECONDS = 0.25
_BY_OWN_ANSWER = ("", ILLEGAL_MOVE, NO_MOVE, "resigned")
"""No forfeit, and those that an answer in time causes, which no failure of ours can explain."""


class SeatFaultError(LeitaiError):
    """A platform failure that affected one seat."""

    def __init__(self, error: LeitaiError, seat: int) -> None:
        super().__init__(error.code, error.message, error.blame)
        self.seat = seat


@dataclass(frozen=True)
class Played:
    """A finished match: its final status, its replay, and how each seat's process exited."""

    status: pb.MatchStatus
    replay: bytes
    exits: list[Exit]


async def run_match(
    referee: Peer,
    spec: pb.MatchSpec,
    group: "BotGroup | MeteredGroup",
    on_status: Callable[[pb.MatchStatus], None] = lambda status: None,
    on_opened: Callable[[pb.MatchOpened], None] = lambda opened: None,
    on_record: Callable[[bytes], None] | None = None,
    patience_seconds: float = 1,
    source: bytes = b"",
) -> Played:
    """Play a match to its end. If the referee is overloaded, retry for `patience_seconds`.

    If the spec has `fork`, `source` is the replay to fork.
    """
    seated = group.spec()
    seated.live_record = on_record is not None
    for seat, each in zip(seated.seats, group.programs, strict=True):
        seat.name, seat.options_json = each.name, msgspec.json.encode(each.seat_options).decode()
    seated.MergeFrom(spec)
    await check_referee(referee)
    call, opened = await _open(referee, seated, source, patience_seconds)
    try:
        if source and not opened.is_fork:
            message = "The referee is too old for forks. Upgrade it."
            raise LeitaiError("REFEREE_TOO_OLD", message, Blame.PLATFORM)
        on_opened(opened)
        reporter = (
            ProcessReporter(call, group, opened)
            if isinstance(group, BotGroup)
            else MeteredReporter(call, group, opened)
        )
        following = asyncio.create_task(_follow(referee, call, reporter, on_status, on_record))
        try:
            either: list[asyncio.Future[Any]] = [following, reporter.fault]
            await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
            if not following.done():
                number, error = reporter.fault.result()
                with at_seat(number):
                    raise error
            status = following.result()
        finally:
            following.cancel()
            reporter.close()
        with referee.errors():
            replay = await _read_replay(call)
    finally:
        call.cancel()
    exits = await reporter.stop_bots(status)
    for number in hindered_seats(status):
        with at_seat(number):
            exits[number].check_fault()
    return Played(status, _with_usage(replay, exits), exits)


def hindered_seats(status: pb.MatchStatus) -> list[int]:
    """Return the seats that missed turns and did not win outright.

    A platform failure at any other seat cannot have changed the result.
    """
    winners = [number for number, seat in enumerate(status.seats) if seat.rank == 1]
    return [
        number
        for number, seat in enumerate(status.seats)
        if (seat.strikes or seat.forfeit not in _BY_OWN_ANSWER) and [number] != winners
    ]


@contextlib.contextmanager
def at_seat(number: int) -> Iterator[None]:
    """Raise any `LeitaiError` from the block as a `SeatFaultError` of this seat."""
    try:
        yield
    except LeitaiError as error:
        raise SeatFaultError(error, number) from None


async def _open(
    referee: Peer, spec: pb.MatchSpec, source: bytes, seconds: float
) -> tuple[Call, pb.MatchOpened]:
    """Open the match, retrying on overload. With several referees, each try goes to the next."""
    give_up_at = time.monotonic() + seconds
    while True:
        call = referee.stream(RefereeServiceStub, "OpenMatch")
        try:
            await write(call, pb.OpenMatchRequest(spec=spec))
            for piece in chunks(source) if source else ():
                await write(call, pb.OpenMatchRequest(replay_chunk=piece))
            return call, (await referee.read(call)).opened
        except BaseException as error:
            call.cancel()
            is_overloaded = isinstance(error, LeitaiError) and error.code == OVERLOADED
            if not is_overloaded or time.monotonic() > give_up_at:
                raise
        await asyncio.sleep(_RETRY_SECONDS)


async def check_referee(referee: Peer) -> None:
    """Raise a clear error if the referee cannot be reached, or refuses the token.

    `OpenMatch` cannot do this, because a failed write to its stream hides the reason.
    """
    call = RefereeServiceStub(referee.channel).WatchMatch(
        pb.WatchMatchRequest(), metadata=referee.metadata
    )
    try:
        with referee.errors():
            await call.read()
    except LeitaiError as error:
        if error.blame is not Blame.MISSING:
            raise


async def _follow(
    referee: Peer,
    call: Call,
    reporter: Reporter,
    on_status: Callable[[pb.MatchStatus], None],
    on_record: Callable[[bytes], None] | None,
) -> pb.MatchStatus:
    """Act on the referee's messages until the match ends, and return its final status."""
    while True:
        response = await referee.read(call)
        if on_record and response.record_chunk:
            on_record(response.record_chunk)
        await reporter.handle(response)
        if not response.HasField("status"):
            continue
        status = response.status
        on_status(status)
        if status.state == pb.MATCH_STATE_ENDED:
            return status
        if status.state == pb.MATCH_STATE_VOID:
            if status.reason == REPLAY_CHANGED:
                raise LeitaiError(status.reason, status.message)
            message = f"The match is void, and nobody's loss. {status.message}"
            raise LeitaiError(status.reason, message, Blame.PLATFORM)


async def _read_replay(call: Call) -> bytes:
    pieces = []
    try:
        async for response in call:
            pieces.append(response.replay_chunk)
    except grpc.aio.AioRpcError:
        # A report written just as the stream ends fails the call, even if the replay has arrived.
        if not _is_whole(b"".join(pieces)):
            raise
    return b"".join(pieces)


def _is_whole(replay: bytes) -> bool:
    try:
        msgspec.json.decode(replay, type=msgspec.Raw)
    except msgspec.DecodeError:
        return False
    return True


def _with_usage(replay: bytes, exits: list[Exit]) -> bytes:
    """Add each bot's CPU time and peak memory to the replay's unsigned `private` part."""
    fields = msgspec.json.decode(replay, type=dict[str, msgspec.Raw])
    private = [
        {**seat, "cpu_ms": each.cpu_ms, "peak_memory_bytes": each.peak_memory_bytes}
        for seat, each in zip(
            msgspec.json.decode(fields["private"], type=list[dict[str, msgspec.Raw]]),
            exits,
            strict=True,
        )
    ]
    return msgspec.json.encode({**fields, "private": private})

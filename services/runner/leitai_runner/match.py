"""Opens a match at a referee and runs a process for each of its seats."""

import asyncio
from collections.abc import Callable, Mapping
from dataclasses import dataclass

import grpc
import msgspec

from leitai.v1 import referee_pb2 as pb
from leitai.v1.referee_pb2_grpc import RefereeServiceStub
from leitai_common.errors import Blame, LeitaiError
from leitai_common.rpc import Peer, write
from leitai_runner.lineup import Lineup
from leitai_runner.process import BotProcess, Exit

_Call = grpc.aio.StreamStreamCall[pb.OpenMatchRequest, pb.OpenMatchResponse]


@dataclass(frozen=True)
class Played:
    status: pb.MatchStatus
    replay: bytes
    exits: list[Exit]


async def run_match(
    referee: Peer,
    spec: pb.MatchSpec,
    lineup: Lineup,
    on_status: Callable[[pb.MatchStatus], None] = lambda status: None,
    on_opened: Callable[[pb.MatchOpened], None] = lambda opened: None,
    on_record: Callable[[bytes], None] | None = None,
) -> Played:
    seated = pb.MatchSpec(live_record=on_record is not None)
    for each in lineup.programs:
        options = msgspec.json.encode(each.seat_options).decode()
        seated.seats.add(
            name=each.name, bot_digest=each.digest, options_json=options, remote=each.is_remote
        )
    seated.MergeFrom(spec)
    await _knock(referee)
    call = RefereeServiceStub(referee.channel).OpenMatch(metadata=referee.metadata)
    try:
        await write(call, pb.OpenMatchRequest(spec=seated))
        opened = (await referee.read(call)).opened
        on_opened(opened)
        bots = lineup.seat(opened.bot_address, opened.tickets)
        reporting = asyncio.create_task(_report(call, bots))
        try:
            status = await _follow(referee, call, bots, on_status, on_record)
        finally:
            reporting.cancel()
        with referee.errors():
            replay = await _read_replay(call)
    finally:
        call.cancel()
    exits = await lineup.dismiss()
    return Played(status, _with_usage(replay, exits), exits)


async def _knock(referee: Peer) -> None:
    """A wrong token or port is named only by a call that does not write to a stream."""
    call = RefereeServiceStub(referee.channel).WatchMatch(
        pb.WatchMatchRequest(), metadata=referee.metadata
    )
    try:
        with referee.errors():
            await call.read()
    except LeitaiError as error:
        if error.blame is not Blame.MISSING:
            raise


async def _report(call: _Call, bots: Mapping[int, BotProcess]) -> None:
    # Cancelling a write would cancel the whole call, and the replay with it.
    async def send(request: pb.OpenMatchRequest) -> None:
        await asyncio.shield(write(call, request))

    for seat in bots:
        await send(pb.OpenMatchRequest(bot_started=pb.BotStarted(seat=seat)))
    running = {bot.exited: seat for seat, bot in bots.items()}
    while running:
        done, _ = await asyncio.wait(running, return_when=asyncio.FIRST_COMPLETED)
        for exited in done:
            await send(pb.OpenMatchRequest(bot_exited=pb.BotExited(seat=running.pop(exited))))


async def _follow(
    referee: Peer,
    call: _Call,
    bots: Mapping[int, BotProcess],
    on_status: Callable[[pb.MatchStatus], None],
    on_record: Callable[[bytes], None] | None,
) -> pb.MatchStatus:
    while True:
        response = await referee.read(call)
        if on_record and response.record_chunk:
            on_record(response.record_chunk)
        if not response.HasField("status"):
            continue
        status = response.status
        on_status(status)
        if status.state == pb.MATCH_STATE_ENDED:
            return status
        if status.state == pb.MATCH_STATE_VOID:
            message = f"The match is void, and nobody's loss. {status.message}"
            raise LeitaiError(status.reason, message, Blame.PLATFORM)
        for seat, bot in bots.items():
            if status.seats[seat].forfeit:
                bot.pause()


async def _read_replay(call: _Call) -> bytes:
    pieces = []
    while isinstance(response := await call.read(), pb.OpenMatchResponse):
        pieces.append(response.replay_chunk)
    return b"".join(pieces)


def _with_usage(replay: bytes, exits: list[Exit]) -> bytes:
    """Add what only the runner knows to the replay's private part, which is not signed."""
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

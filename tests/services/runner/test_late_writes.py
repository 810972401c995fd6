"""A write that meets the end of its stream makes gRPC fail the call. Nothing is lost to that."""

import asyncio
import json

import pytest

from leitai.v1 import referee_pb2 as control
from leitai.v1 import seat_pb2 as pb
from leitai.v1.referee_pb2_grpc import RefereeServiceStub
from leitai_common.rpc.client import write
from leitai_common.rpc.seat_link import DirectLink
from leitai_core.errors import Blame, LeitaiError
from leitai_runner.bots.program import find_program
from leitai_runner.match import run_match
from leitai_runner.processes.bot_group import BotGroup
from tests.support.wire import OpenMatch, spec


async def play(referee, ants, monkeypatch, after_opening, **terms):
    """A match whose runner reads nothing more until `after_opening` returns."""
    read = referee.read

    async def open_and_lag(call):
        response = await read(call)

        async def lag(call):
            monkeypatch.setattr(referee, "read", read)
            await after_opening(call, response.opened.match_id)
            return await read(call)

        monkeypatch.setattr(referee, "read", lag)
        return response

    monkeypatch.setattr(referee, "read", open_and_lag)
    bot = find_program("idle", ants.release.cartridge, ants.folder)
    async with BotGroup([bot, bot]) as group:
        return await run_match(referee, spec(ants, seats=[], **terms), group)


async def write_until_it_fails(call):
    while not call.done():
        await write(call, control.OpenMatchRequest())
        await asyncio.sleep(0.01)


async def test_a_late_report_loses_no_result_or_replay(referee, ants, monkeypatch):
    async def report_after_the_end(call, match_id):
        request = control.WatchMatchRequest(match_id=match_id)
        stub = RefereeServiceStub(referee.channel)
        async for _ in stub.WatchMatch(request, metadata=referee.metadata):
            pass
        await write_until_it_fails(call)

    played = await play(referee, ants, monkeypatch, report_after_the_end)
    assert played.status.state == control.MATCH_STATE_ENDED
    assert len(json.loads(played.replay)["ticks"]) == 5


async def test_a_late_report_does_not_hide_why_a_match_is_void(referee, ants, monkeypatch):
    async def report_after_cancelling(call, match_id):
        request = control.CancelMatchRequest(match_id=match_id)
        await RefereeServiceStub(referee.channel).CancelMatch(request, metadata=referee.metadata)
        await write_until_it_fails(call)

    with pytest.raises(LeitaiError, match="The match was cancelled"):
        await play(referee, ants, monkeypatch, report_after_cancelling)


async def test_a_replay_that_is_cut_short_is_the_platforms_fault(referee, ants, monkeypatch):
    def half_then_fail(replay):
        yield replay[: len(replay) // 2]
        raise RuntimeError

    monkeypatch.setattr("leitai_referee.control_service.chunks", half_then_fail)
    with pytest.raises(LeitaiError) as caught:
        await play(referee, ants, monkeypatch, lambda call, match_id: asyncio.sleep(0))
    assert caught.value.blame is Blame.PLATFORM


async def test_a_late_action_does_not_hide_the_end_from_a_bot(referee, ants):
    match = await OpenMatch.open(referee, spec(ants, max_turns=1))
    link = DirectLink(match.opened.bot_address)
    await link.send(pb.PlayRequest(join=pb.Join(ticket=match.opened.tickets[0])))
    await link.send(pb.PlayRequest(ready=pb.Ready()))
    other = asyncio.create_task((await match.join(1)).play())
    while not (await link.receive()).HasField("observation"):
        pass
    while not link._call.done():
        await link.send(pb.PlayRequest(action=pb.Action(tick=0)))
        await asyncio.sleep(0.01)
    assert (await link.receive()).HasField("end")
    assert await link.receive() is None
    await other
    await link.close()

"""Seats that are asked a few at a time."""

import asyncio

import pytest

from leitai.v1 import referee_pb2 as pb
from leitai.v1.seat_pb2 import Start
from leitai_common.rpc.client import receive
from leitai_core.errors import LeitaiError
from leitai_referee.batches import Batches
from leitai_referee.wall_clock_seat import SILENCE_SECONDS, WallClockSeat
from tests.support.clock import ManualClock
from tests.support.table import Table
from tests.support.wire import OpenMatch, spec


async def wake(batches, seats, clock, delay=0):
    waking = asyncio.create_task(batches.wake(seats))
    assert await batches.wanted.get() == seats
    clock.advance(delay)
    batches.confirm()
    await waking


async def next_batch(match):
    while not (response := await receive(match.call)).HasField("batch"):
        pass
    return list(response.batch.seats)


def test_a_seat_keeps_its_batch_when_others_drop_out():
    assert Batches(2, 7, ManualClock()).split([6, 1, 2, 3]) == [[1], [2, 3], [6]]


async def test_a_seats_clock_runs_only_while_it_is_awake():
    clock, rang = ManualClock(), []
    batches = Batches(1, 2, clock)
    first, second = batches.clocks
    first.call_at(3, lambda: rang.append(first.now()))
    first.call_at(3, lambda: rang.append("cancelled")).cancel()
    await wake(batches, [0], clock, delay=50)
    clock.advance(2)
    await wake(batches, [1], clock, delay=50)
    clock.advance(7)
    assert (first.now(), second.now(), rang) == (2, 7, [])
    await wake(batches, [0], clock, delay=50)
    clock.advance(5)
    assert (first.now(), second.now(), rang) == (7, 7, [3])


async def test_a_late_bot_does_not_fall_silent_while_it_is_frozen():
    table = Table()
    batches = Batches(1, 2, table.clock)
    table.seat = WallClockSeat(Start(players=2, turn_ms=100, startup_ms=10_000), batches.clocks[0])
    await wake(batches, [0], table.clock)
    assert table.join().miss(0).strike == "timeout"
    await wake(batches, [1], table.clock)
    table.clock.advance(2 * SILENCE_SECONDS)
    await wake(batches, [0], table.clock)
    table.miss(1)
    assert table.seat.forfeit is None
    table.clock.advance(SILENCE_SECONDS)
    table.miss(2)
    assert table.seat.forfeit == "silent"


async def test_a_seat_is_asked_only_once_its_batch_is_awake(referee, ants):
    match = await OpenMatch.open(referee, spec(ants, seats_at_once=1, max_turns=1))
    assert match.opened.seats_at_once == 1
    bots = []
    for seat in (0, 1):
        assert await next_batch(match) == [seat]
        await match.report(batch_awake=pb.BatchAwake())
        bots.append(await match.join(seat))
    for seat, bot in enumerate(bots):
        assert await next_batch(match) == [seat]
        seeing = asyncio.create_task(bot.observe())
        assert not (await asyncio.wait([seeing], timeout=0.2))[0]
        await match.report(batch_awake=pb.BatchAwake())
        await bot.act((await seeing).tick)
    status, replay = await match.outcome()
    assert (status.state, replay["turns"]) == (pb.MATCH_STATE_ENDED, 1)


async def test_real_time_has_no_batches(referee, ants):
    with pytest.raises(LeitaiError, match="seats_at_once"):
        await OpenMatch.open(referee, spec(ants, seats_at_once=1, realtime=True))
    match = await OpenMatch.open(referee, spec(ants, seats_at_once=2, realtime=True))
    assert match.opened.seats_at_once == 0
    match.call.cancel()


async def test_where_all_seats_move_at_once_no_bot_is_ever_paused(referee, ants):
    asked = spec(ants, pauses_bots=True, turn_ms=0, time_bank_ms=600_000, increment_ms=0)
    match = await OpenMatch.open(referee, asked)
    # Nobody answers a batch here, so one would hold the match up.
    async with asyncio.timeout(60):
        await asyncio.gather(*(bot.play("[]") for bot in await match.join_both()))
    assert (await match.outcome())[1]["turns"] == 5


async def test_a_bot_that_was_paused_on_its_answer_is_woken_even_if_it_moves_again():
    clock = ManualClock()
    batches = Batches(2, 2, clock)
    assert not batches.pause_early()
    await wake(batches, [0], clock)
    assert batches.pause_early()
    await asyncio.wait_for(wake(batches, [0], clock), 60)

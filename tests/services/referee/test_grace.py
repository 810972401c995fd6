"""What a remote seat is forgiven, on a clock that only the test moves."""

import pytest

from tests.support.table import Table


def remote(**limits):
    return Table(is_remote=True, **{"time_bank_ms": 500, **limits}).join()


async def test_a_seat_that_comes_back_has_its_turn_afresh_with_its_bank_and_strikes():
    table = remote()
    table.ask(0)
    table.clock.advance(0.3)
    table.act(0, "not JSON")
    turn = table.ask(1)
    table.clock.advance(0.2)
    table.seat.leave(table.outbox)
    table.clock.advance(19.8)
    table.join()
    sent = [(each.tick, each.deadline_ms, each.bank_ms) for each in await table.sent()]
    assert sent == [(0, 0, 0), (1, 100, 300)]
    table.clock.advance(0.05)
    table.act(1)
    assert (turn.result().strike, turn.result().time_us) == (None, 50_000)
    assert (table.seat.strikes, table.seat.grace_used) == (1, pytest.approx(20))


async def test_the_grace_is_for_the_whole_match_and_then_turns_are_missed():
    table = remote(time_bank_ms=0)
    table.ask(0)
    table.seat.leave(table.outbox)
    table.clock.advance(20)
    table.join().act(0)
    table.seat.leave(table.outbox)
    assert (table.miss(1).strike, table.clock.now()) == ("disconnected", pytest.approx(30.1))
    assert (table.miss(2).strike, table.clock.now()) == ("disconnected", pytest.approx(30.2))


async def test_joining_again_and_again_buys_no_more_than_the_grace():
    table = remote(time_bank_ms=0)
    turn = table.ask(0)
    while not turn.done():
        table.join().clock.advance(0.05)
    assert (turn.result().strike, table.clock.now()) == ("timeout", pytest.approx(30.1, abs=0.06))


async def test_a_connected_seat_that_is_slow_gets_no_grace():
    table = remote()
    assert (table.miss(0).strike, table.clock.now()) == ("timeout", pytest.approx(0.6))


@pytest.mark.parametrize("terms", [{"is_remote": True, "realtime": True}, {"is_remote": False}])
async def test_nor_does_a_local_seat_or_any_in_real_time(terms):
    table = Table(**terms).join()
    table.ask(0)
    table.act(0)
    table.seat.leave(table.outbox)
    assert (table.miss(1).strike, table.clock.now()) == ("disconnected", pytest.approx(0.1))


async def test_one_that_leaves_before_the_first_tick_is_waited_for_again():
    table = remote()
    table.seat.leave(table.outbox)
    table.clock.advance(3600)
    assert not table.seat.started_up.done()
    assert table.join().seat.started_up.done()

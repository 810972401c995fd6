"""The rules of time, on a clock that only the test moves."""

from msgspec import Raw

from leitai_core.game.actions import MAX_NOTES_BYTES
from tests.support.table import Table


async def test_an_action_in_time_is_passed_on_with_its_time():
    table = Table().join()
    turn = table.ask(0)
    table.clock.advance(0.099)
    table.act(0, '{"b": 1.0, "a": []}', notes_json='"plan"')
    record = turn.result()
    assert (bytes(record.action), record.time_us, record.strike) == (
        b'{"a":[],"b":1}',
        99_000,
        None,
    )
    assert table.seat.usage.notes == {0: Raw(b'"plan"')}


async def test_no_action_and_bad_notes_are_no_strike():
    table = Table().join()
    turn = table.ask(0)
    table.act(0, "", notes_json='"' + "n" * MAX_NOTES_BYTES + '"')
    assert (turn.result().action_digest, table.seat.strikes, table.seat.usage.notes) == (
        None,
        0,
        {},
    )


async def test_start_up_runs_from_the_bots_start_and_costs_no_turn_time():
    table = Table()
    table.clock.advance(1000)
    table.seat.bot_started()
    table.clock.advance(9.9)
    assert not table.seat.started_up.done()
    table.join()
    table.ask(0)
    assert [each.deadline_ms for each in await table.sent()] == [100]
    table.clock.advance(1)
    assert table.seat.forfeit is None


async def test_a_bot_that_never_joins_forfeits():
    table = Table()
    table.seat.bot_started()
    table.clock.advance(10)
    assert table.seat.started_up.done()
    assert (table.seat.forfeit, table.seat.forfeit_tick) == ("never_joined", 0)


async def test_a_bot_that_joins_but_is_never_ready_is_played_regardless():
    table = Table().join(ready=False)
    table.clock.advance(10)
    assert table.seat.started_up.done()
    assert table.seat.forfeit is None


async def test_a_first_action_counts_as_ready():
    table = Table().join(ready=False)
    table.act(0)
    assert table.seat.started_up.done()
    assert not table.ask(0).done()


async def test_the_bank_pays_for_slow_turns_until_it_is_empty():
    table = Table(time_bank_ms=300).join()
    banks = []
    for tick, seconds in enumerate([0.05, 0.3, 0.25, 0.05]):
        turn = table.ask(tick)
        banks += [each.bank_ms for each in await table.sent()]
        table.clock.advance(seconds)
        table.act(tick)
        assert turn.result().strike == ("timeout" if tick == 2 else None)
    assert banks == [300, 300, 100, 0]


async def test_a_late_action_is_never_applied_even_if_the_timer_is_late_too():
    table = Table().join()
    turn = table.ask(0)
    table.clock.advance(0.101, fire=False)
    table.act(0)
    assert (turn.result().strike, turn.result().action_digest) == ("timeout", None)


async def test_the_next_view_tells_a_bot_that_its_late_action_was_a_strike():
    table, told = Table().join(), []
    for tick, seconds in enumerate([0.05, 0.101, 0.05, 0.05]):
        table.ask(tick)
        told += [each.strikes for each in await table.sent()]
        table.clock.advance(seconds)
        table.act(tick)
    assert told == [0, 0, 1, 1]


async def test_a_bot_that_is_behind_gets_only_the_newest_view_on_a_running_clock():
    table = Table().join()
    table.miss(0)
    table.miss(1)
    turn = table.ask(2)
    assert await table.sent_ticks() == [0]
    assert "yet to answer an earlier tick" in table.seat.last_strike
    table.clock.advance(0.03)
    table.act(0, '"stale"')
    assert not turn.done()
    assert [(each.tick, each.deadline_ms) for each in await table.sent()] == [(2, 70)]
    table.act(2, '"fresh"')
    assert bytes(turn.result().action) == b'"fresh"'


async def test_holding_back_lasts_a_second():
    table = Table(turn_ms=700).join()
    table.miss(0)
    table.ask(1)
    table.clock.advance(0.2)
    assert await table.sent_ticks() == [0]
    table.clock.advance(0.15)
    assert await table.sent_ticks() == [1]


async def test_a_bot_that_never_reads_has_only_the_first_and_newest_views_waiting():
    table = Table(turn_ms=1100, strikes=0).join()
    for tick in range(20):
        table.miss(tick)
    assert await table.sent_ticks() == [0, 19]


async def test_an_action_for_a_later_tick_costs_this_turn_and_is_not_kept():
    table = Table().join()
    turn = table.ask(0)
    table.act(1)
    assert turn.result().strike == "wrong_tick"
    assert table.miss(1).action_digest is None


async def test_a_bot_that_is_always_a_tick_off_is_told_so():
    table = Table().join()
    table.ask(0)
    table.act(0)
    for tick in (1, 2):
        turn = table.ask(tick)
        table.act(tick - 1)
        table.clock.advance(0.11)
        assert turn.result().strike == "wrong_tick"
    assert table.seat.last_strike == "on tick 2 it answered tick 1"


async def test_the_last_strike_forfeits_and_the_bot_is_asked_no_more():
    table = Table(strikes=2).join()
    table.miss(0)
    assert table.seat.forfeit is None
    table.miss(1)
    assert (table.seat.forfeit, table.seat.forfeit_tick) == ("strikes", 1)
    table.act(0)
    assert table.ask(2).result().strike is None
    assert (await table.sent_ticks(), table.seat.strikes) == ([0], 2)


async def test_a_minutes_silence_past_a_deadline_forfeits_without_a_strike_limit():
    table = Table(turn_ms=25_000, strikes=0).join()
    table.miss(0)
    table.miss(1)
    table.act(0)
    for tick in (2, 3, 4):
        table.miss(tick)
        assert table.seat.forfeit is None
    assert table.miss(5).time_us == 10_000_000
    assert (table.seat.forfeit, table.seat.forfeit_tick) == ("silent", 5)


async def test_a_bot_that_has_exited_forfeits_only_when_it_is_next_asked():
    table = Table().join()
    table.seat.leave(table.outbox)
    table.seat.bot_exited()
    table.clock.advance(1000)
    assert table.seat.forfeit is None
    assert table.ask(7).done()
    assert (table.seat.forfeit, table.seat.forfeit_tick, table.seat.strikes) == ("exited", 7, 0)


async def test_an_action_that_is_overtaken_by_the_exit_report_still_counts():
    table = Table().join()
    turn = table.ask(0)
    table.seat.bot_exited()
    table.act(0)
    table.seat.leave(table.outbox)
    assert (bytes(turn.result().action), table.seat.forfeit) == (b'"go"', None)


async def test_a_closed_stream_is_only_a_disconnection():
    table = Table(time_bank_ms=50).join()
    table.ask(0)
    table.act(0)
    table.seat.leave(table.outbox)
    assert table.miss(1).strike == "disconnected"
    turn = table.ask(2)
    table.join()
    sent = [(each.tick, each.deadline_ms, each.bank_ms) for each in await table.sent()]
    assert sent == [(0, 0, 0), (2, 100, 0)]
    table.act(0)
    table.act(2)
    assert (turn.result().strike, table.seat.strikes, table.seat.forfeit) == (None, 1, None)

"""A seat that a person plays."""

import pytest
from msgspec import Raw

from leitai.v1.referee_pb2 import HumanLimits, SeatSpec
from leitai.v1.seat_pb2 import Resign, Start
from leitai_core.errors import LeitaiError
from leitai_referee.human_seat import HumanSeat
from tests.support.table import Table
from tests.support.wire import OpenMatch, spec

CLOCK = {"turn_ms": 0, "time_bank_ms": 10_000, "increment_ms": 1000}


def person(*, wait_ms=600_000, total_ms=900_000, **start):
    table = Table()
    usual = {"players": 2, "turn_ms": 100, "startup_ms": 10_000, "untimed": True}
    limits = HumanLimits(wait_ms=wait_ms, total_ms=total_ms, grace_ms=60_000)
    table.seat = HumanSeat(Start(**usual | start), table.clock, None, limits)
    return table


@pytest.mark.parametrize("start", [{"time_bank_ms": 500}, CLOCK])
async def test_an_untimed_person_is_waited_for_and_keeps_the_bank(start):
    table = person(**start).join()
    turn = table.ask(0)
    table.clock.advance(500)
    table.act(0)
    assert (turn.result().time_us, turn.result().strike) == (500_000_000, None)
    assert (table.seat.forfeit, table.seat.bank_us) == (None, start["time_bank_ms"] * 1000)
    table.ask(1)
    assert [seen.deadline_ms for seen in await table.sent()] == [600_000, 400_000]
    table.clock.advance(400)
    assert (table.seat.forfeit, table.seat.forfeit_tick) == ("abandoned", 1)
    assert table.seat.forfeit_detail == "the player took over 900 s in all"


@pytest.mark.parametrize("start", [{}, {**CLOCK, "untimed": False}])
async def test_passing_the_limit_on_one_wait_forfeits(start):
    table = person(wait_ms=5000, **start).join()
    assert table.miss(0).time_us == 5_000_000
    assert table.seat.forfeit_detail == "the player did not move within 5 s"


async def test_under_a_time_control_a_persons_clock_runs_through_a_reload():
    table = person(**CLOCK, untimed=False).join()
    table.ask(0)
    table.seat.leave(table.outbox)
    table.clock.advance(4)
    assert [(it.tick, it.deadline_ms, it.bank_ms) for it in await table.join().sent()] == [
        (0, 0, 6000)
    ]
    table.act(0)
    assert (table.miss(1).time_us, table.seat.forfeit) == (7_000_000, "out_of_time")


async def test_each_absence_has_the_whole_grace_which_runs_only_in_an_open_turn():
    table = person().join()
    table.seat.leave(table.outbox)
    table.clock.advance(1000)
    turn = table.ask(0)
    for _ in range(3):
        table.clock.advance(59)
        assert await table.join().sent_ticks() == [0]
        table.seat.leave(table.outbox)
    assert not turn.done()
    table.clock.advance(60)
    assert (turn.done(), table.seat.forfeit) == (True, "abandoned")


async def test_the_start_waits_until_the_person_is_ready_within_the_limit():
    table = person().join(ready=False)
    table.clock.advance(599)
    assert not table.seat.started_up.done()
    table.clock.advance(1)
    assert (table.seat.started_up.done(), table.seat.forfeit) == (True, "never_joined")


async def test_a_person_may_resign_out_of_turn_and_a_bot_may_not():
    for table, forfeit in ((person().join(), "resigned"), (Table().join(), None)):
        table.seat.resign()
        assert (table.ask(3).done(), table.seat.forfeit) == (bool(forfeit), forfeit)


async def test_in_a_fork_a_person_gets_the_earlier_views_as_over_and_then_the_open_turn():
    table = person().join()
    shown = table.seat.show(0, 0, Raw(b"{}"))
    table.act(0, "")
    assert shown.done()
    table.ask(1)
    assert [(it.tick, it.deadline_ms) for it in await table.sent()] == [(0, 0), (1, 600_000)]


async def test_a_resignation_ends_the_match_and_the_replay_says_who_was_a_person(referee, ants):
    asked = spec(ants)
    asked.seats[0].MergeFrom(SeatSpec(remote=True, human=True))
    match = await OpenMatch.open(referee, asked)
    player, bot = await match.join(0), await match.join(1)
    await player.observe()
    await player.send(resign=Resign())
    await bot.act((await bot.observe()).tick)
    _, replay = await match.outcome()
    assert [(it["human"], it["forfeit"]) for it in replay["seats"]] == [
        (True, "resigned"),
        (False, None),
    ]
    assert replay["ranks"] == [2, 1]
    asked.realtime = True
    with pytest.raises(LeitaiError, match="waits for that person"):
        await OpenMatch.open(referee, asked)

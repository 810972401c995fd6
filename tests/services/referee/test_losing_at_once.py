"""Time controls, and games in which an illegal move loses."""

import pytest
from msgspec import UNSET

from tests.support.table import Table

VIEW = b'{"legal":[0,1]}'


async def test_a_turn_is_paid_for_from_the_bank_which_then_gains_the_increment():
    table = Table(turn_ms=0, time_bank_ms=1000, increment_ms=100).join()
    table.seat.shown_banks_us = [1_000_000, 777_000]
    seen = []
    for tick, seconds in enumerate([0.4, 0.05, 0]):
        table.ask(tick)
        seen += await table.sent()
        table.clock.advance(seconds)
        table.act(tick)
    assert [(it.deadline_ms, it.bank_ms) for it in seen] == [(0, 1000), (0, 700), (0, 750)]
    assert seen[2].banks_ms == [750, 777]
    assert table.miss(3).time_us == 850_000
    assert (table.seat.forfeit, table.seat.forfeit_tick, table.seat.bank_us) == (
        "out_of_time",
        3,
        0,
    )


@pytest.mark.parametrize(
    ("tick", "action", "forfeit"),
    [
        (0, "1", None),
        (0, "true", "illegal_move"),
        (0, "", "no_move"),
        (0, "null", "no_move"),
        (0, "{", "no_move"),
        (5, "1", "no_move"),
    ],
)
async def test_only_a_legal_move_reaches_the_game(tick, action, forfeit):
    table = Table(illegal_move_loses=True).join()
    turn = table.ask(0, VIEW)
    table.act(tick, action)
    assert (table.seat.forfeit, turn.result().action_digest is None) == (forfeit, bool(forfeit))
    kept = turn.result().illegal_action
    assert bytes(kept) == b"true" if forfeit == "illegal_move" else kept is UNSET


async def test_a_late_move_loses_on_time_and_an_exit_is_still_an_exit():
    late, gone = (Table(illegal_move_loses=True, strikes=0).join() for _ in range(2))
    late.miss(0)
    turn = gone.ask(0, VIEW)
    gone.seat.leave(gone.outbox)
    gone.seat.bot_exited()
    assert (late.seat.forfeit, gone.seat.forfeit, turn.done()) == ("out_of_time", "exited", True)

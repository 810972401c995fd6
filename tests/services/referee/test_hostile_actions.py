"""Whatever a bot sends, only its own seat pays, and the match has a result."""

import asyncio
import json
import tracemalloc

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from leitai.v1 import referee_pb2 as pb
from leitai_core.bot_log import HEAD_BYTES, TAIL_BYTES
from leitai_core.errors import LeitaiError
from leitai_core.game.manifests import MAX_SEATS, Orders
from leitai_core.match.order_limits import Refused
from leitai_core.match.record_budget import MAX_REPORT_BYTES, MAX_SEASON_TURNS, RecordBudget
from leitai_core.match.replay import ReplayFile, Turn
from leitai_core.match.verify import find_faults
from tests.support.components import component
from tests.support.releases import release
from tests.support.table import Table
from tests.support.wire import OpenMatch

ORDERS = Orders(actor="unit", owned="units", id="id", per_tick=32)
_ANSWER = json.dumps(
    {
        "wave_state": "s",
        "done": [False],
        "views": [{"seat": seat, "view": {}} for seat in (0, 1)],
        "results": [{"ranks": [1, 1], "scores": [0, 0], "turns": 0, "done": False}],
    }
)


def brittle_game():
    """It answers every call alike, and traps on any input that holds an exclamation mark."""
    scan = f"""
        (loop $next
          (if (i32.eq (i32.load8_u (local.get $input)) (i32.const 33)) (then unreachable))
          (local.set $input (i32.add (local.get $input) (i32.const 1)))
          (local.set $input_size (i32.sub (local.get $input_size) (i32.const 1)))
          (br_if $next (local.get $input_size)))
        (return (call $ok (i32.const 1024) (i32.const {len(_ANSWER)})))
    """
    return release(component(scan, text=_ANSWER.replace('"', '\\"'), always=True), "brittle")


async def open_brittle(local, referee, **terms):
    local.registry.add(game := brittle_game())
    spec = pb.MatchSpec(game="brittle", release_digest=game.digest, turn_ms=60_000, **terms)
    spec.board_json = '{"id": "b", "players": 2}'
    spec.seats.extend([pb.SeatSpec()] * 2)
    return await OpenMatch.open(referee, spec)


async def test_an_action_that_traps_the_game_is_its_seats_strike(local, referee):
    match = await open_brittle(local, referee, strikes=0)
    sore, honest = await match.join_both()
    await asyncio.gather(sore.play('"!"'), honest.play('"fine"'))
    status, replay = await match.outcome()
    assert (replay["ranks"], replay["seats"][0]["forfeit_tick"]) == ([2, 1], 2)
    played = [[(turn["action"], turn["strike"]) for turn in tick] for tick in replay["ticks"]]
    assert played == [[(None, "bad_action"), ("fine", None)]] * 3
    assert "made the game fail (TRAPPED)" in status.seats[0].last_strike
    assert await find_faults(ReplayFile(match.replay), local.host.invoke) == []


async def test_an_opening_is_played_before_any_bot_is_asked(local, referee):
    match = await open_brittle(local, referee, max_turns=2, opening_json='[["drawn", null]]')
    bots = await match.join_both()
    await asyncio.gather(*(bot.play('"own"') for bot in bots))
    assert bots[0].heard[1].observation.tick == 1
    _, replay = await match.outcome()
    actions = [[turn["action"] for turn in tick] for tick in replay["ticks"]]
    assert (actions, replay["settings"]["opening_ticks"]) == ([["drawn", None], ["own"] * 2], 1)
    assert await find_faults(ReplayFile(match.replay), local.host.invoke) == []


async def test_a_seat_whose_actions_pass_their_budget_forfeits():
    table, recorded = Table(players=8, max_turns=1000).join(), 0
    for tick in range(1000):
        turn = table.ask(tick)
        table.act(tick, json.dumps("x" * 65_000))
        recorded += len(turn.result().action)
        if table.seat.forfeit:
            break
    assert table.seat.forfeit == "over_budget"
    assert 15 << 20 < recorded <= 16 << 20


async def test_notes_and_refusals_past_their_budgets_are_left_out_at_no_other_cost():
    table, kept = Table(players=64, max_turns=200, orders=ORDERS).join(), []
    tracemalloc.start()
    for tick in range(100):
        turn = table.ask(tick)
        table.act(tick, json.dumps([[{}] * 300] * 8), notes_json=json.dumps("n" * 16_000))
        kept.append(turn.result())
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert held < 2 << 20
    assert (len(kept[0].refused.first), kept[-1].refused) == (8, Refused({"NOT_YOURS": 8}, []))
    assert (table.seat.strikes, table.seat.usage.dropped_notes) == (0, 35)
    table.ask(100)
    assert len((await table.sent())[-1].refused.first) == 8


@given(st.integers(1, MAX_SEATS))
def test_the_longest_match_of_a_season_fits_in_a_call_and_in_a_report(seats):
    ticks = MAX_SEASON_TURNS // seats
    budget, digest = RecordBudget.of(seats, ticks), "sha256:" + "0" * 64
    reasons = ["NOT_YOURS", "SUPERSEDED", "OVER_TICK_BUDGET", "OVER_APM"]
    turn = Turn(view_digest=digest, action_digest=digest, time_us=10**11, strike="disconnected")
    turn.refused = Refused(dict.fromkeys(reasons, 10**6), [])
    each_turn = len(msgspec.json.encode(turn)) + len(f',"{ticks}":,')
    # A game's deltas may repeat the actions.
    each_seat = 2 * budget.actions + budget.notes + budget.refusals + HEAD_BYTES + TAIL_BYTES
    assert seats * (each_seat + ticks * each_turn) + (4 << 20) < MAX_REPORT_BYTES
    assert seats * budget.one_action <= 512 << 10


@pytest.mark.parametrize("key", ["map", "deltas", "ticks", "unknown", None])
def test_a_file_of_tiny_values_is_refused_in_little_memory(key):
    junk = "[" + "{}," * 4_000_000 + "{}]"
    many_keys = ",".join(f'"{number}":0' for number in range(500_000))
    body = f'"{key}":{junk}' if key else many_keys
    data = f'{{"format":"leitai-replay/1",{body}}}'.encode()
    tracemalloc.start()
    with pytest.raises(LeitaiError, match="not a whole replay"):
        ReplayFile(data)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 3 * len(data)

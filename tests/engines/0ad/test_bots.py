"""The built-in bots and the starter, on the reference views. No game is needed."""

import json
import runpy
from pathlib import Path

import pytest

from leitai import Match
from leitai_0ad import ZeroAD

GAME = Path(__file__).parents[3] / "engines/0ad"
CASES = json.loads((GAME / "reference/observations.json").read_bytes())["cases"]
BOTS = {
    "Normal": "bots/zeroad_normal.py",
    "Random": "bots/zeroad_random.py",
    "MyBot": "starters/bot.py",
}


def play(name, case, seed=1):
    """Yield each view with the orders for it. A view is repeated, so that slow bots act on it."""
    seats = {"me": case["seat"], "players": case["players"]}
    g = ZeroAD(Match(game="0ad", max_turns=6000, turn_ms=180, bot_seed=seed, **seats))
    bot = runpy.run_path(str(GAME / BOTS[name]))[name]()
    bot.on_start(g)
    for each in case["views"]:
        for tick in range(each["tick"], each["tick"] + 21):
            g.observe(tick, each["view"])
            bot.on_tick(g)
            yield each["view"], g.action or []


@pytest.fixture(autouse=True)
def _bots_package(monkeypatch):
    monkeypatch.syspath_prepend(GAME / "bots")


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
@pytest.mark.parametrize("name", BOTS)
def test_a_bot_orders_only_its_own_units_at_what_it_sees_and_can_pay_for(name, case):
    types, given = case["views"][0]["view"]["types"], 0
    for view, orders in play(name, case):
        own = {unit["id"] for unit in view["units"]}
        shown = own | {each["id"] for each in view["visibleEnemies"] + view["neutrals"]}
        assert len(orders) <= 64
        assert {order["unit"] for order in orders} <= own
        assert {order["target"] for order in orders if "target" in order} <= shown
        for good in ("food", "wood", "stone"):
            spent = sum(types[order["code"]]["cost"][good] for order in orders if "code" in order)
            assert spent <= view["res"][good]
        given += len(orders)
    assert given


def test_random_follows_its_seed():
    first, again, other = (list(play("Random", CASES[0], seed)) for seed in (1, 1, 2))
    assert first == again != other

"""What the built-in bots do. How well they do it is for the benchmarks."""

import pytest

from leitai_skirmish import distance
from tests.cartridges.skirmish.sdk.matches import SKIRMISH, LocalMatch, basic_board, load_bot

pytestmark = pytest.mark.slow


@pytest.fixture
def built_in(monkeypatch):
    monkeypatch.syspath_prepend(SKIRMISH / "bots")
    return lambda name: load_bot(SKIRMISH / "bots" / f"{name}.py")


@pytest.mark.parametrize("race", ["human", "orc"])
@pytest.mark.parametrize("name", ["easy", "normal", "hard"])
def test_each_scouts_expands_and_casts_within_the_budgets_and_wins(built_in, name, race):
    match = LocalMatch(basic_board("basic-medium-2p"), [{"race": race}, {"handicap": 200}])
    g, done, orders = match.seats[0], set(), []
    for _ in match.ticks(built_in(name)):
        orders.append(len(g.action or []))
        done |= {"cast" for unit in g.army() if any(unit.cooldowns.values())}
        done |= {"expanded" for hall in g.buildings()[1:] if hall.role == "hall"}
        done |= {"scouted" for worker in g.workers() if distance(worker, g.starts[1]) < 1500}
    assert done == {"scouted", "expanded", "cast"}
    assert (match.result()["ranks"], match.result()["reason"]) == ([1, 2], "last_standing")
    assert max(orders) <= 32
    assert max(sum(orders[tick : tick + 300]) for tick in range(len(orders))) <= 3000


@pytest.mark.parametrize("board", ["basic-round-3p", "basic-large-4p"])
def test_they_all_play_with_more_seats(built_in, board):
    match = LocalMatch(basic_board(board), max_turns=1200)
    start = match.result()["scores"]
    bots = map(built_in, ["random_orders", "hard", "easy", "normal"])
    assert sum(1 for _ in match.ticks(*bots)) == 1200
    assert all(now > then for now, then in zip(match.result()["scores"], start, strict=True))

"""What the built-in bots do. How well they do it is for the benchmarks."""

import pytest

from leitai_skirmish import distance
from tests.cartridges.skirmish.sdk.matches import SKIRMISH, LocalMatch, basic_board, load_bot

pytestmark = pytest.mark.slow


@pytest.fixture
def built_in(monkeypatch):
    monkeypatch.syspath_prepend(SKIRMISH / "bots")
    return lambda name: load_bot(SKIRMISH / "bots" / f"{name}.py")


@pytest.mark.parametrize(
    ("name", "race"),
    [
        ("easy", "human"),
        ("normal", "orc"),
        ("hard", "human"),
        ("expert", "human"),
        ("expert", "orc"),
    ],
)
@pytest.mark.heavy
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
    bots = map(built_in, ["random_orders", "expert", "hard", "easy"])
    assert sum(1 for _ in match.ticks(*bots)) == 1200
    assert all(now > then for now, then in zip(match.result()["scores"], start, strict=True))


def scenario(*units):
    header = {"id": "test", "scenario": True, "players": 2, "rows": 32, "cols": 64}
    return header | {"units": list(units)}


def placed(code, owner, x, count=1, y=0):
    return {"type": code, "owner": owner, "x": x, "y": y} | ({"count": count} if count > 1 else {})


def play_out(match, *bots):
    for _ in match.ticks(*bots):
        pass
    return match.result()


@pytest.mark.parametrize(
    ("name", "wanted", "unwanted"),
    [
        ("rush", {"melee"}, {"ranged", "hero", "tower"}),
        ("ranged", {"ranged"}, {"melee", "hero", "tower"}),
        ("hero", {"hero"}, {"ranged", "tower"}),
        ("towers", {"tower"}, {"hero"}),
    ],
)
def test_a_bot_of_one_strategy_keeps_to_it(built_in, name, wanted, unwanted):
    match = LocalMatch(max_turns=330)
    play_out(match, built_in(name))
    roles = {unit.role for unit in match.seats[0].units}
    assert wanted <= roles
    assert not unwanted & roles


def test_ranged_units_that_step_back_take_less_damage(built_in):
    def hit_points_left(name):
        board = scenario(placed("hrif", 0, -400, count=4), placed("ogru", 1, 400, count=3))
        match = LocalMatch(board, max_turns=150)
        play_out(match, built_in(name), built_in("normal"))
        return sum(unit.hp for unit in match.seats[0].units)

    assert hit_points_left("expert") > hit_points_left("hard")


@pytest.mark.parametrize("name", ["easy", "hard", "expert"])
def test_with_no_base_an_army_seeks_out_the_enemy(built_in, name):
    board = scenario(placed("hfoo", 0, -1500, count=3), placed("opeo", 1, 1500))
    result = play_out(LocalMatch(board, max_turns=200), built_in(name))
    assert (result["ranks"], result["reason"]) == ([1, 2], "last_standing")


def test_a_seat_with_only_a_barracks_trains_and_one_with_only_workers_carries_on(built_in):
    barracks, farm = placed("hbar", 0, -1984, y=64), placed("hhou", 0, -2560)
    match = LocalMatch(scenario(barracks, farm, placed("opeo", 1, 3000, count=3)), max_turns=110)
    play_out(match, built_in("expert"), built_in("expert"))
    assert match.seats[0].army()


def test_a_full_army_in_a_fight_keeps_to_the_order_budgets(built_in):
    board = scenario(placed("ohun", 0, -500, count=50), placed("ogru", 1, 500, count=30))
    match = LocalMatch(board, [{"handicap": 200}] * 2, max_turns=60)
    orders = [len(match.seats[0].action or []) for _ in match.ticks(built_in("expert"))]
    assert max(orders) == 32
    # What it saves up at peace, and then 9 a tick, is under 3,000 in any 300 ticks.
    assert sum(orders) <= 300 + 9 * len(orders)


@pytest.mark.parametrize(
    ("sighted", "role"), [(placed("ogru", 1, -1000), "ranged"), (placed("owtw", 1, -1024), "melee")]
)
def test_expert_trains_what_counters_what_it_sees(built_in, sighted, role):
    base = placed("htow", 0, -2560), placed("hbar", 0, -1856, y=64)
    match = LocalMatch(scenario(*base, sighted), max_turns=5)
    play_out(match, built_in("expert"))
    g = match.seats[0]
    assert g.own("barracks")[0].queue == [g.code(role)]

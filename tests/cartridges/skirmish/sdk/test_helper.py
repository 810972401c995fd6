import inspect
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from leitai_skirmish import RULES, UNITS, Point, Skirmish, distance, towards
from tests.cartridges.skirmish.sdk.matches import SKIRMISH, LocalMatch

API = json.loads((SKIRMISH / "dist" / "api.json").read_text())


@pytest.fixture
def match():
    return LocalMatch(options=[{"race": "orc"}, {"handicap": 10}])


@pytest.fixture
def g(match):
    return match.seats[0]


def test_a_role_is_the_code_of_the_seats_own_race(match):
    assert [g.code("melee") for g in match.seats] == ["ogru", "hfoo"]
    with pytest.raises(ValueError, match="one of: worker, melee"):
        match.seats[0].code("knight")


def test_an_order_counts_at_once_as_the_engine_will_count_it(match, g):
    def books():
        return g.gold, g.lumber, g.food_used, g.count("worker"), g.count("barracks")

    before = books()
    g.train(g.own("hall")[0], "worker")
    g.build(g.workers()[0], "barracks", *g.site("barracks", g.starts[0]))
    foreseen = books()
    assert (g.can_afford("hero"), len(g.idle_workers())) == (False, RULES.start_workers - 1)
    match.step()
    assert before != foreseen == books()
    match.until(lambda: g.own("barracks"))
    assert (g.count("worker"), g.count("barracks")) == foreseen[3:]


def test_a_second_order_to_a_unit_replaces_the_first(g):
    worker = g.workers()[0]
    g.build(worker, "food", 0, 0)
    g.move(worker.id, 1.9, -1.9)
    assert g.action == [{"do": "move", "unit": worker.id, "x": 1, "y": -1}]
    assert g.gold == RULES.start_gold


def test_a_point_given_for_a_target_says_how_to_give_it(g):
    with pytest.raises(TypeError, match="x= and y="):
        g.attack(g.workers()[0], Point(0, 0))


def test_refusals_are_typed(match, g):
    worker = g.workers()[0]
    g.stop(g.workers()[1])
    g.attack(worker, 999_999)
    match.step()
    assert g.errors == [("NO_SUCH_TARGET", worker.id, 1)]


@settings(max_examples=30)
@given(
    st.sampled_from(["hall", "barracks", "food"]),
    st.builds(Point, st.integers(-5000, 5000), st.integers(-5000, 5000)),
)
def test_the_engine_accepts_every_site_that_is_offered(role, near):
    match = LocalMatch()
    g, ordered = match.seats[0], {}
    for worker in g.workers():
        if g.can_afford(role) and (site := g.site(role, near)):
            g.build(worker, role, *site)
            ordered[worker.id] = site
    match.step()
    assert ordered
    assert g.errors == []
    assert {w.id: (w.order["x"], w.order["y"]) for w in g.workers() if w.order} == ordered


def test_it_remembers_what_it_saw_until_it_sees_otherwise(match, g):
    other, scout = match.seats[1], g.workers()[0]
    outpost = other.site("food", towards(other.starts[1], Point(0, 0), 1800))
    other.build(other.workers()[0], "food", *outpost)
    match.until(lambda: other.buildings()[1:])
    other.stop(other.workers()[0])
    g.move(scout, *towards(outpost, Point(0, 0), 300))
    match.until(g.known_enemy_buildings)
    [seen] = g.known_enemy_buildings()
    assert (seen.role, seen.owner, seen.unfinished, distance(seen, outpost)) == ("food", 1, True, 0)

    g.move(scout, *towards(g.unit(scout.id), g.starts[0], 600))
    match.until(lambda: g.unit(seen.id) is None)
    other.cancel(seen)
    match.step(3)
    assert (other.unit(seen.id), g.known_enemy_buildings()) == (None, [seen])
    g.move(scout, *outpost)
    match.until(lambda: g.can_see(outpost))
    assert g.known_enemy_buildings() == []


def test_a_mine_is_known_only_by_place_until_it_is_seen(g):
    home = g.nearest(g.gold_mines(), g.starts[0])
    assert {mine: mine.gold is not None for mine in g.gold_mines()} == {
        mine: mine == home for mine in g.gold_mines()
    }
    assert all(g.can_see(tree) or distance(tree, g.starts[0]) > 1000 for tree in g.trees())
    assert not any(g.is_land(tree) for tree in g.trees())
    assert g.nearest([], home) is None


def test_its_methods_are_the_commands_of_the_api_with_the_same_parameters():
    assert len(API["commands"]) == 11
    for name, command in API["commands"].items():
        choices = [field for choice in command.get("one_of", []) for field in choice]
        parameters = inspect.signature(getattr(Skirmish, name)).parameters
        assert list(parameters)[1:] == command["fields"] + choices


def test_its_numbers_are_those_of_the_api():
    assert {code: unit["hp"] for code, unit in API["units"].items()} == {
        code: stats.hp for code, stats in UNITS.items()
    }

"""The typed helper, on views that are written here with the real types' numbers."""

import json
import math
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import leitai_0ad
from leitai import Game, Match
from leitai_0ad import Error, Point, ZeroAD, distance, towards

GAME = Path(__file__).parents[3] / "engines/0ad"
CASES = json.loads((GAME / "reference/observations.json").read_bytes())["cases"]
TYPES = CASES[0]["views"][0]["view"]["types"]
SIDE = 128
METRES = st.integers(0, 4 * SIDE - 1)
few = settings(max_examples=40)


def unit(number, code, x=100, y=100, owner=0, **more):
    return {"id": number, "type": code, "owner": owner, "x": x, "y": y, "hp": 9, **more}


def tree(number, x, y):
    return {"id": number, "type": "tree", "x": x, "y": y, "amount": 200, "size": 2}


HALL = unit(1000, "hall")


def view(units=(HALL,), enemies=(), neutrals=(), errors=(), **res):
    return {
        "res": {"food": 300, "wood": 300, "stone": 300, "metal": 300, "pop": [9, 20], **res},
        "units": list(units),
        "visibleEnemies": list(enemies),
        "neutrals": list(neutrals),
        "errors": list(errors),
    }


def new_helper(me=0, players=2):
    return ZeroAD(Match(game="0ad", me=me, players=players, max_turns=9, turn_ms=9, bot_seed=1))


def start(first=None, resources=(), terrain=("." * SIDE,) * SIDE):
    g = new_helper()
    starts = [{"x": 100, "y": 100}, {"x": 400, "y": 400}]
    world = {"terrain": list(terrain), "starts": starts, "resources": resources, "types": TYPES}
    g.observe(0, (first or view()) | world)
    return g


def test_each_command_has_the_form_of_the_rules():
    g = start()
    g.move(1, 10.9, 20)
    g.attack(2, g.units[0], capture=False)
    g.attack(3, x=0, y=0)
    g.gather(4, 7)
    g.build(5, "house", 30, 40)
    g.repair(6, 1000)
    g.stop(7)
    g.train(g.units[0], "worker")
    assert g.action == [
        {"do": "move", "unit": 1, "x": 10, "y": 20},
        {"do": "attack", "unit": 2, "target": 1000, "capture": False},
        {"do": "attack", "unit": 3, "x": 0, "y": 0},
        {"do": "gather", "unit": 4, "target": 7},
        {"do": "build", "unit": 5, "code": "house", "x": 30, "y": 40},
        {"do": "repair", "unit": 6, "target": 1000},
        {"do": "stop", "unit": 7},
        {"do": "train", "unit": 1000, "code": "worker"},
    ]
    g.observe(1, view())
    assert (g.action, g.has_new_order(1)) == (None, False)


def test_an_order_with_no_target_is_not_given():
    g = start(view([HALL, unit(1, "worker")]))
    g.gather(1, g.nearest(g.trees(), g.units[1]))
    g.attack(1, None)
    assert (g.action, [each.id for each in g.idle_workers()]) == (None, [1])


def test_orders_are_paid_for_until_they_are_replaced():
    g = start(view([HALL | {"queue": ["slinger"]}, unit(1, "worker")], pop=[19, 20]))
    g.build(1, "barracks", 50, 50)
    assert (g.wood, g.stone, g.count("barracks"), g.idle_workers()) == (100, 200, 1, [])
    assert (g.can_afford("house"), g.can_afford("slinger")) == (False, True)
    g.train(1000, "slinger")
    assert (g.pop_used, g.count("slinger"), g.can_afford("worker")) == (20, 2, False)
    g.stop(1)
    assert (g.wood, g.count("barracks"), g.can_afford("house")) == (280, 0, True)


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        (lambda g: g.train(1, "footman"), "'footman' is not one of: "),
        (lambda g: g.resources("gold"), "'gold' is not one of: tree"),
        (lambda g: g.site("worker", Point(0, 0)), "Train it"),
        (lambda g: g.attack(1, Point(3, 4)), "Name a point's x= and y="),
        (lambda g: g.attack(1, 3, 4), "either a target, or both"),
        (lambda g: new_helper().count("worker"), "no view yet"),
    ],
)
def test_a_mistake_is_explained(mistake, words):
    with pytest.raises((TypeError, ValueError, RuntimeError), match=words):
        mistake(start())


def test_a_building_is_remembered_until_it_is_seen_to_be_gone_or_captured():
    house, field = unit(1, "house", 400, 400, 1), unit(2, "field", 400, 200, 1)
    g = start()
    g.observe(1, view(enemies=[house, field, unit(3, "worker", 400, 390, 1)]))
    g.observe(2, view([HALL, unit(4, "cavalry", 400, 310)]))
    assert [each.id for each in g.known_enemy_buildings()] == [1, 2]
    g.observe(3, view([HALL, unit(4, "cavalry", 400, 350)]))
    assert [each.id for each in g.known_enemy_buildings()] == [2]
    g.observe(4, view([HALL, field | {"owner": 0}]))
    assert g.known_enemy_buildings() == []


def test_a_resource_that_was_seen_to_be_gone_stays_forgotten():
    near, gone, far = tree(1, 120, 100), tree(2, 300, 300), tree(3, 400, 100)
    g = start(view(neutrals=[near]), resources=[near, gone, far])
    for tick in range(1, 60):
        eyes = [HALL, unit(4, "worker", 300, 305)] if tick < 40 else [HALL]
        g.observe(tick, view(eyes, neutrals=[near | {"amount": 200 - tick}]))
    assert [(it.id, it.amount) for it in g.known_resources("tree")] == [(1, 141), (3, 200)]


def test_a_seat_without_fog_knows_it_and_sees_a_far_building_fall():
    assert start(view(enemies=[unit(1, "hall", 150, 150, 1)])).has_fog
    g = start(view(enemies=[unit(1, "hall", 400, 400, 1)]))
    g.observe(1, view())
    assert (g.has_fog, g.can_see(Point(500, 9)), g.known_enemy_buildings()) == (False, True, [])


@few
@given(st.sampled_from(["worker", "cavalry", "hall", "house"]), METRES, METRES)
def test_what_it_can_see_is_in_sight_and_little_is_missed(code, x, y):
    g, sight = start(view([unit(1, code, x, y)])), TYPES[code]["sight"]
    for at in (Point(a, b) for a in range(-9, 520, 7) for b in range(y - 110, y + 110, 7)):
        away = math.dist(at, (x, y))
        if g.can_see(at):
            assert away < sight - 2
        else:
            assert away > sight - 16 or not g.is_land(at)


@few
@given(
    st.lists(st.sampled_from(["house", "field", "barracks", "tower"]), min_size=1, max_size=6),
    st.lists(st.tuples(st.integers(20, 180), st.integers(20, 180)), max_size=20),
    st.tuples(st.integers(0, 200), st.integers(0, 200)),
)
def test_sites_are_in_sight_on_land_and_clear_of_everything(codes, trees, near):
    trees = [tree(n, x, y) for n, (x, y) in enumerate(trees, 1)]
    terrain = ["~" * 15 + "." * (SIDE - 15)] * SIDE
    g = start(view(neutrals=trees), resources=trees, terrain=terrain)
    boxes = [(100, 100, 30, 30), *((it["x"], it["y"], 2, 2) for it in trees)]
    towers = []
    for builder, code in enumerate(codes):
        site, (width, height) = g.site(code, Point(*near)), TYPES[code]["size"]
        if not site:
            assert builder > 0
            continue
        g.build(builder, code, *site)
        assert site.x - width / 2 >= 64
        assert math.hypot(abs(site.x - 100) + width / 2, abs(site.y - 100) + height / 2) < 90
        for x, y, across, down in boxes:
            assert abs(x - site.x) * 2 > across + width or abs(y - site.y) * 2 > down + height
        boxes.append((*site, width, height))
        if code == "tower":
            assert all(distance(site, other) > 60 for other in towers)
            towers.append(site)


def test_a_refused_site_is_avoided_for_a_time():
    g, near = start(), Point(150, 100)
    first = g.site("house", near)
    assert distance(first, near) < 4
    g.build(1, "house", *first)
    g.observe(1, view(errors=[{"index": 0, "unit": 1, "reason": "SITE_BLOCKED"}]))
    assert g.errors == [Error("SITE_BLOCKED", 1, 0)]
    assert distance(g.site("house", near), first) > 8
    g.observe(700, view())
    assert g.site("house", near) == first


def test_a_seat_with_no_hall_has_no_site():
    assert start(view([unit(1, "cavalry")])).site("house", Point(100, 100)) is None


def test_towards():
    assert towards(Point(10, 10), Point(13, 14), -10) == (4, 2)
    assert towards(Point(10, 10), Point(10, 10), 5) == (10, 10)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_a_real_first_view_gives_the_map(case):
    g = new_helper(case["seat"], case["players"])
    g.observe(0, case["views"][0]["view"])
    assert g.has_fog
    assert len(g.known_resources()) == len(g.view["resources"])
    assert len(g.enemy_starts()) == case["players"] - 1
    assert distance(g.own("hall")[0], g.starts[case["seat"]]) == 0


def test_the_rules_page_names_the_whole_helper_and_nothing_else():
    page, g = (GAME / "rules.md").read_text(encoding="utf-8"), start()
    own = {name for name in dir(g) if not name.startswith("_")} - set(dir(Game(g.match)))
    commands = set(re.findall(r"(?m)^\| `([a-z]+)` \| `unit`", page))
    assert set(re.findall(r"`g\.(\w+)", page)) - {"refused"} | commands == own
    helper = page[page.index("## The Python helper") :]
    assert [name for name in leitai_0ad.__all__ if not re.search(rf"\b{name}\b", helper)] == []

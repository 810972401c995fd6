"""The rules page holds on the real game."""

import hashlib
import re

import msgspec
import pytest
from hypothesis import HealthCheck, given, settings

from tests.support.command import ROOT
from tests.support.zeroad import (
    AWAY,
    HOME,
    chaos,
    gap,
    hostile_actions,
    of_type,
    order,
    place,
    scene,
    squad,
    thing,
)
from zeroad_adapter.boards import BASIC_BOARDS
from zeroad_adapter.catalog import BUILDABLE, TRAINS


def test_the_pages_tables_are_the_games_numbers(start):
    types, rows = start(scene()).first["types"], {}
    page = (ROOT / "engines/0ad/rules.md").read_text()
    for table in re.findall(r"(?m)^\| (?:unit|building) \|.*\n(?:\|.*\n)+", page):
        head, _, *body = ([it.strip(" `") for it in row.split("|")] for row in table.splitlines())
        rows |= {row[1]: dict(zip(head[2:-1], row[2:-1], strict=True)) for row in body}
    assert rows.keys() == types.keys()
    for name, row in rows.items():
        stats = types[name] | types[name]["cost"]
        stats["size"] = " × ".join(map(str, stats.get("size", [])))
        row.pop("does", None)
        assert {key: it or "0" for key, it in row.items()} == {key: str(stats[key]) for key in row}


def test_every_building_goes_up_under_one_id_and_trains_what_it_should(start):
    match = start(scene(*squad("spearman", 0, (120, 250), 10)))
    sites = [(130, 215), (130, 297), (90, 205), (90, 307), (55, 215), (55, 297), (150, 256)]
    for code, site in zip(sorted(BUILDABLE), sites, strict=True):
        before, (first, *others) = match.view()["res"], match.own("spearman")
        assert match.give(order("build", first, site, code=code)) == []
        laid, cost = match.one(code), match.first["types"][code]["cost"]
        assert (place(laid), laid["unfinished"]) == (site, True)
        assert {good: before[good] - match.view()["res"][good] for good in cost} == cost
        assert match.give(*(order("repair", it, target=laid) for it in others)) == []
        match.until(lambda code=code: "unfinished" not in match.one(code))
        assert match.one(code)["id"] == laid["id"]
    assert match.view()["res"]["pop"] == [10, 30]
    for building, codes in TRAINS.items():
        assert match.give(*(order("train", match.one(building), code=it) for it in codes)) == []
        assert match.one(building)["queue"] == list(codes)
    match.until(lambda: not any("queue" in it for it in match.view()["units"]))
    assert [len(match.own(it)) for it in TRAINS["hall"]] == [1, 12, 2, 2]


def test_each_resource_gives_its_good_and_a_felled_tree_is_gone(start):
    kinds = {"tree": "wood", "berries": "food", "rock": "stone", "ore": "metal"}
    sources = [thing(kind, None, (60 + 20 * n, 225)) for n, kind in enumerate(kinds)]
    match = start(scene(*squad("spearman", 0, (115, 250), 11), *sources, stock=0))
    tree, *others = match.view()["neutrals"]
    jobs = zip(match.own("spearman"), [tree] * 8 + others, strict=True)
    assert match.give(*(order("gather", unit, target=it) for unit, it in jobs)) == []
    match.until(lambda: not of_type(match.view()["neutrals"], "tree"))
    res = match.view()["res"]
    assert min(res["wood"], res["food"], res["stone"], res["metal"] - 300) > 0
    assert [it[1] for it in match.frame()["resources"]] == ["berries", "rock", "ore"]


def test_the_games_refusals_name_their_cause_and_cost_nothing(start):
    things = [thing("tower", 0, (130, 290)), thing("tree", None, (130, 220))]
    things += [thing("cavalry", 0, (256, 100)), thing("cavalry", 0, (34, 256))]
    match = start(scene(thing("worker", 0, (120, 256)), *things, stock=1000))
    worker, hall, res = match.one("worker"), match.one("hall"), match.view()["res"]
    sites = {
        (130, 220): "SITE_BLOCKED",
        (110, 300): "SITE_BLOCKED",
        (256, 100): "OUTSIDE_TERRITORY",
        (256, 400): "SITE_UNSEEN",
        (2, 256): "OFF_BOARD",
    }
    builds = [order("build", worker, site, code="tower") for site in sites]
    assert match.give(*builds) == list(sites.values())
    assert match.view()["res"] == res
    assert match.give(*[order("train", hall, code="worker")] * 17) == ["AT_LIMIT"]
    assert match.view()["errors"] == [{"index": 16, "unit": hall["id"], "reason": "AT_LIMIT"}]

    poor = start(scene(thing("worker", 0, (120, 256)), stock=60))
    train = order("train", poor.one("hall"), code="worker")
    house = order("build", poor.one("worker"), (130, 220), code="house")
    assert poor.give(train, train, house) == ["NO_FOOD", "NO_WOOD"]


def test_a_captured_hall_keeps_its_id_and_its_seat_is_out_though_it_has_a_field_and_a_site(start):
    left = [thing("field", 2, (256, 465)), thing("worker", 2, (300, 460))]
    army = squad("spearman", 0, (240, 370), 40)
    match = start(scene(*army, *left, halls=(HOME, AWAY, (256, 420))))
    hall = match.one("hall", 2)
    match.give(order("build", match.one("worker", 2), (310, 440), code="house"), seat=2)
    match.give(order("move", match.one("worker", 2), (400, 400)), seat=2)
    assert match.give(*(order("attack", it, target=hall) for it in match.own("spearman"))) == []
    match.until(lambda: match.one("hall", 2).get("control", 100) < 10)
    assert match.one("house", 2)["unfinished"]
    match.until(lambda: match.view(2) is None)
    assert hall["id"] in [it["id"] for it in match.own("hall")]
    frame = match.frame()
    assert [it["out"] for it in frame["seats"]] == [None, None, frame["turn"] - 1]
    assert {it["owner"] for it in frame["units"]} == {0, 1}
    assert not match.done
    assert match.give(order("train", hall, code="worker")) == []
    assert match.adapter.finish().ranks == [1, 2, 3]


def test_a_building_that_is_cut_off_falls(start):
    match = start(scene(thing("farmstead", 0, (256, 60))))
    match.until(lambda: not match.own("farmstead"))
    assert [it["type"] for it in match.frame()["units"]] == ["hall", "hall"]


def test_a_soldier_keeps_its_id_when_it_rises_in_rank(start):
    match = start(scene(thing("cavalry", 0, (250, 160)), *squad("slinger", 1, (256, 170), 2)))
    soldier = match.one("cavalry")
    match.give(*(order("move", it, (256, 490)) for it in match.own("slinger", 1)), seat=1)
    match.until(lambda: match.one("cavalry").get("rank") == 2, most=200)
    assert match.one("cavalry")["id"] == soldier["id"]


def test_to_give_an_order_again_does_no_harm(start):
    board = scene(thing("worker", 0, (120, 256)), thing("tree", None, (120, 190)))
    once, often = start(board), start(board)
    worker = once.one("worker")
    for it in (order("gather", worker, target=1), order("move", worker, (300, 300))):
        for tick in range(170):
            once.give(*[it][tick:])
            often.give(it)
        assert once.view()["res"]["wood"] > 5000
        assert (once.view()["res"], place(once.one("worker"))) == (
            often.view()["res"],
            place(often.one("worker")),
        )


@pytest.mark.parametrize("board", BASIC_BOARDS, ids=lambda it: it["id"])
def test_on_each_basic_board_a_unit_walks_from_one_start_to_another(start, board):
    match = start(board)
    terrain, starts = match.first["terrain"], match.first["starts"]
    assert all(terrain[it["y"] // 4][it["x"] // 4] == "." for it in match.frame()["units"])
    assert ("~" in "".join(terrain)) == (board["map"] != "mainland")
    match.give(order("move", match.one("cavalry"), place(starts[1])))
    match.until(lambda: gap(match.one("cavalry"), place(starts[1])) < 75, most=600)


def test_the_seed_alone_decides_the_map_and_the_match(start):
    def played(seed):
        match, digest = start(BASIC_BOARDS[0], seed), hashlib.sha256()
        players = [chaos(seat, [(256, 256)]) for seat in (0, 1)]
        for _ in range(500):
            match.step({seat: it(match.view(seat)) for seat, it in enumerate(players)})
            digest.update(msgspec.json.encode(match.adapter.frame()))
        assert any(it["hp"] < it["hpMax"] for it in match.frame()["units"])
        return digest.digest(), match.first["resources"]

    first, again, other = played(7), played(7), played(7 + 2**52)
    assert first == again
    assert first[1] != other[1]


def test_no_action_harms_the_game_or_commands_a_rival(start):
    things = [*squad("slinger", 0, (120, 240), 5), thing("worker", 0, (120, 280))]
    things += [thing("field", 0, (90, 300)), thing("tree", None, (100, 220))]
    match = start(scene(*things, thing("worker", 1, (400, 290)), stock=100_000))
    rival, busy, taken = match.view(1), chaos(1, [HOME]), []

    @settings(max_examples=200, suppress_health_check=list(HealthCheck))
    @given(hostile_actions([1, *(it["id"] for it in match.frame()["units"])]))
    def send(action):
        match.step({0: action})
        if isinstance(action, list):
            taken.append(len(action) - len(match.view()["errors"]))
        match.step({0: busy(match.view())})
        assert not match.done

    send()
    assert sum(taken) > 10
    assert len(match.view()["units"]) > len(match.first["units"])
    assert (match.view(1)["res"], match.own("hall", 1)) == (
        rival["res"],
        of_type(rival["units"], "hall"),
    )


def test_orders_to_the_maps_edges_and_into_cliffs_harm_nothing(start):
    match = start(BASIC_BOARDS[1], options=[{"fog": False}, {}])
    units = [it for it in match.view()["units"] if it["type"] != "hall"]
    points = [(x, y) for x in (0, 12, 384, 767) for y in (0, 384, 755, 767)]
    for offset in range(len(points)):
        for do in ("move", "attack", "build"):
            spots = zip(units, (points * 2)[offset:], strict=False)
            refused = match.give(*(order(do, it, at, code="field") for it, at in spots))
            assert len(refused) == (len(units) if do == "build" else 0)
    match.until(lambda: not any("order" in it for it in match.view()["units"]), most=2000)

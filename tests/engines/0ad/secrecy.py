"""Two matches that differ only in what seat 0 cannot see give it the same views and refusals."""

import json
import random

import msgspec
import pytest

from tests.support.zeroad import (
    AWAY,
    HOME,
    chaos,
    gap,
    order,
    place,
    refereed,
    scene,
    squad,
    thing,
)
from zeroad_adapter.boards import BASIC_BOARDS
from zeroad_adapter.chance import unit_id

SLACK = 6
"""The game works sight out on a grid of 4 m, and views round positions."""


def _probes(rng, seed, view, sites):
    """Orders that name what seat 0 should know nothing of: made, not yet made, or felled."""
    unit = rng.choice(view["units"])
    target = rng.choice([unit_id(seed, 1, rng.randrange(25)), rng.randrange(1, 400)])
    aimed = [order(do, unit, target=target) for do in ("attack", "gather", "repair")]
    site = [each + rng.randint(-50, 50) for each in rng.choice(sites)]
    build = order("build", unit, site, code="house")
    return [rng.choice([*aimed, build]), order("stop", {"id": target})]


@pytest.mark.parametrize("seed", [1, 2**53 - 1])
async def test_nothing_out_of_sight_changes_a_view(referee, zeroad, seed):
    async def played(rival_seed):
        rng, players, starts = random.Random(seed), {}, []

        def player(seat, its_seed):
            def decide(tick, view):
                if tick == 0:
                    starts[:] = map(place, view["starts"])
                    players[seat] = chaos(its_seed, [starts[seat]])
                probes = _probes(rng, seed, view, starts[1:]) if seat == 0 and tick % 3 else []
                return probes + players[seat](view)

            return decide

        deciders = player(0, seed), player(1, rival_seed)
        return await refereed(referee, zeroad, BASIC_BOARDS[0], *deciders, seed=seed, max_turns=300)

    ((one, rival), replay), ((other, other_rival), other_replay) = await played(1), await played(2)
    assert rival.views[299]["units"] != other_rival.views[299]["units"]
    assert len(rival.views[299]["units"]) > len(rival.views[0]["units"])
    heard = [[it.observation.view_json for it in bot.heard] for bot in (one, other)]
    for tick, (view, its_twin) in enumerate(zip(*heard, strict=True)):
        assert view == its_twin, f"Message {tick} gives something away."
    assert one.refused == other.refused
    assert [it[0]["view_digest"] for it in replay["ticks"]] == [
        it[0]["view_digest"] for it in other_replay["ticks"]
    ]
    reasons = {error["reason"] for view in one.views.values() for error in view["errors"]}
    assert "NO_SUCH_TARGET" in reasons
    assert reasons & {"SITE_UNSEEN", "NO_WOOD"}


def _bytes(match):
    return msgspec.json.encode(match.adapter.observe(0))


def _near(frame):
    """What seat 0 may see of others, worked out from the frame's distances alone."""
    types = frame["map"]["types"]
    eyes = [unit for unit in frame["units"] if unit["owner"] == 0]

    def is_near(it, size):
        reach = SLACK + max(size) * 0.71
        return any(gap(eye, place(it)) <= types[eye["type"]]["sight"] + reach for eye in eyes)

    return [
        {key: unit[key] for key in ("id", "type", "x", "y", "hp")}
        for unit in frame["units"]
        if unit["owner"] != 0 and is_near(unit, types[unit["type"]].get("size", [0]))
    ] + [it for it in frame["resources"] if is_near({"x": it[2], "y": it[3]}, [0])]


def _ticks_alike(worlds, watcher, rivals=None, most=400):
    """Plays until seat 0's views differ, which they may only once something near it does."""
    for tick in range(most):
        if _bytes(worlds[0]) != _bytes(worlds[1]):
            one, other = (_near(world.frame()) for world in worlds)
            assert one != other, f"Tick {tick} gives something away."
            return tick
        action = watcher(worlds[0].view())
        for index, world in enumerate(worlds):
            world.step({0: action} | (rivals[index](world) if rivals else {}))
    return most


def _once(*orders):
    pending = [list(orders)]
    return lambda view: pending.pop() if pending else []


def test_views_differ_only_once_a_scout_has_come_near(start):
    worlds = [start(BASIC_BOARDS[0]), start(BASIC_BOARDS[0])]
    home, away = map(place, worlds[0].first["starts"])
    players = [chaos(seed, [away]) for seed in (1, 2)]
    rivals = [lambda world, it=it: {1: it(world.view(1))} for it in players]
    assert _ticks_alike(worlds, chaos(3, [home]), rivals, most=150) == 150
    scouts = [order("move", each, away) for each in worlds[0].view()["units"]]
    assert 30 < _ticks_alike(worlds, _once(*scouts), rivals) < 400


@pytest.mark.parametrize(("do", "scout"), [("move", "worker"), ("attack", "cavalry")])
def test_an_unseen_building_bends_no_path(start, do, scout):
    wall = [thing("stable", 1, (330, y)) for y in (232, 256, 280)]
    worlds = [start(scene(thing(scout, 0, (120, 256)), *more)) for more in ([], wall)]
    assert 30 < _ticks_alike(worlds, _once(order(do, worlds[0].one(scout), (380, 256)))) < 400


def test_an_unseen_building_refuses_no_site(start):
    worker = thing("worker", 0, (120, 256))
    worlds = [start(scene(worker, *more)) for more in ([], [thing("field", 1, (198, 256))])]
    houses = [
        order("build", worlds[0].one("worker"), (x, 256), code="house") for x in (198, 184, 168)
    ]
    assert [world.give(*houses) for world in worlds] == [["SITE_UNSEEN"] * 2] * 2
    assert _bytes(worlds[0]) == _bytes(worlds[1])


def test_a_building_is_shown_once_its_edge_can_block_a_site(start):
    match = start(scene(thing("worker", 0, (120, 256)), thing("field", 1, (186, 256))))
    assert [each["type"] for each in match.view()["visibleEnemies"]] == ["field"]
    house = order("build", match.one("worker"), (170, 256), code="house")
    assert match.give(house) == ["SITE_BLOCKED"]


def test_a_crowd_that_is_ordered_about_out_of_sight_delays_no_path(start):
    board = scene(*squad("worker", 0, (120, 240), 15), *squad("worker", 1, (360, 290), 60))
    worlds, rng = [start(board), start(board)], random.Random(1)

    def everyone(workers, at):
        return [order("move", it, [n + rng.randint(-45, 45) for n in at]) for it in workers]

    rivals = [lambda world: {}, lambda world: {1: everyone(world.own("worker", 1), AWAY)}]
    own = worlds[0].own("worker")

    def watcher(view):
        return everyone(own, HOME) if rng.random() < 0.3 else []

    assert _ticks_alike(worlds, watcher, rivals, most=100) == 100


def test_shots_out_of_sight_change_no_shot_in_sight(start):
    """Seats 1 and 2 fight far away in one match, while seat 0's slingers fight in both."""
    near = [*squad("slinger", 0, (150, 140), 6), *squad("spearman", 1, (200, 140), 5)]
    far = [*squad("slinger", 1, (290, 370), 5), *squad("slinger", 2, (330, 370), 5)]
    halls = (HOME, AWAY, (200, 440))
    worlds = [start(scene(*near, *more, halls=halls)) for more in ([], far)]
    assert _ticks_alike(worlds, _once(), most=100) == 100
    assert worlds[0].frame()["seats"][1]["score"] < 2000
    assert len(worlds[1].own("slinger", 1) + worlds[1].own("slinger", 2)) < 10


def test_a_target_that_has_left_sight_is_not_followed(start):
    board = scene(thing("spearman", 0, (200, 256)), thing("cavalry", 1, (270, 256)))
    worlds = [start(board), start(board)]
    chaser, target = worlds[0].one("spearman"), worlds[0].one("cavalry", 1)
    for world in worlds:
        world.step(
            {0: [order("attack", chaser, target=target)], 1: [order("move", target, (390, 256))]}
        )
        world.until(lambda it=world: not it.view()["visibleEnemies"])
    for world, y in zip(worlds, (256, 330), strict=True):
        world.give()
        world.give(order("move", target, (390, y)), seat=1)
    assert _ticks_alike(worlds, _once(), most=10) == 10
    assert place(worlds[0].one("cavalry", 1)) != place(worlds[1].one("cavalry", 1))
    assert worlds[0].one("spearman")["order"].keys() == {"do", "x", "y"}


def test_a_building_in_sight_does_not_show_what_it_is_doing(start):
    board = scene(thing("cavalry", 0, (342, 256)))
    worlds = [start(board), start(board)]
    stand = order("move", worlds[0].one("cavalry"), (342, 257))
    for world, codes in zip(worlds, ([], ["worker"]), strict=True):
        trains = [order("train", world.one("hall", 1), code=code) for code in codes]
        world.step({0: [stand], 1: trains})
    assert worlds[1].one("hall", 1)["queue"] == ["worker"]
    assert worlds[1].view()["visibleEnemies"]
    assert _ticks_alike(worlds, _once(), most=30) == 30


def test_a_building_that_has_left_sight_is_not_shown_and_cannot_be_named(start):
    match = start(scene(thing("cavalry", 0, (250, 256)), thing("house", 1, (320, 256))))
    scout, [house] = match.one("cavalry"), match.view()["visibleEnemies"]
    match.give(order("move", scout, (130, 256)))
    match.until(lambda: "order" not in match.one("cavalry"))
    assert match.view()["visibleEnemies"] == []
    assert match.give(order("attack", scout, target=house)) == ["NO_SUCH_TARGET"]
    match.give(order("move", scout, (260, 256)))
    match.until(lambda: match.view()["visibleEnemies"])
    assert match.view()["visibleEnemies"][0]["id"] == house["id"]


def test_without_fog_one_seat_sees_and_may_attack_all_and_the_other_learns_nothing(start):
    board = scene(thing("cavalry", 1, (380, 256)), thing("worker", 0, (200, 100)))
    foggy, clear = start(board), start(board, options=[{}, {"fog": False}])
    assert json.dumps(foggy.first) == json.dumps(clear.first)
    worker = foggy.one("worker")
    assert len(clear.view(1)["visibleEnemies"]) == 2
    attack = order("attack", foggy.one("cavalry", 1), target=worker)
    assert (foggy.give(attack, seat=1), clear.give(attack, seat=1)) == (["NO_SUCH_TARGET"], [])
    clear.until(lambda: not clear.own("worker"))

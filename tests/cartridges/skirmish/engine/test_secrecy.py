"""Two matches that differ only in what seat 0 cannot see give it the same views."""

import random

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from leitai_skirmish import RULES, UNITS
from tests.cartridges.skirmish.engine.chaos import chaos
from tests.cartridges.skirmish.engine.playing import PUBLIC, Match, gap, order
from tests.cartridges.skirmish.engine.scenes import (
    CAMP,
    HOME,
    armies,
    field,
    found,
    opening,
    turned,
)

AWAY = turned(HOME, 1)


def _bytes(match):
    return msgspec.json.encode(match.views.get(0))


def _in_sight(frame):
    """What the rules let seat 0 know of others, worked out apart from the engine's own sight."""
    own = [unit for unit in frame["units"] if unit.get("owner") == 0]
    ids = {unit["id"] for unit in own}
    others = [
        {key: unit[key] for key in PUBLIC & unit.keys()}
        for unit in frame["units"]
        if unit["id"] not in ids
    ]
    seen = [
        thing
        for thing in others + frame["sources"]
        if any(gap(eye, thing) <= UNITS[eye["type"]].sight for eye in own)
    ]
    felt = [(hit["target"], hit["damage"]) for hit in frame["hits"] if hit["target"] in ids]
    return sorted(seen, key=lambda thing: thing["id"]), sorted(felt)


def _probes(rng, worlds):
    """Orders that name what seat 0 should know nothing of."""
    view = worlds[0].views[0]
    hidden = [unit for world in worlds for unit in world.views[1]["units"]]
    sites = [it["order"] for it in hidden if it.get("order", {}).get("do") == "build"]
    sites += [it for it in hidden if UNITS[it["type"]].size]
    target = rng.choice(hidden + [it for world in worlds for it in world.views[1]["neutrals"]])
    unit = rng.choice(view["units"])
    probes = [order(do, unit, target=target) for do in ("attack", "gather", "repair")]
    probes += [order("cast", unit, spell="thunderbolt", target=target), order("stop", target)]
    probes += [order("build", unit, rng.choice(sites), code="hhou")]
    return [*probes, order("stop", unit)] if rng.random() < 0.97 else probes


def _ticks_alike(worlds, rivals, watcher, most):
    """Plays until seat 0's views differ, which they may only once something has in its sight."""
    start = worlds[0].tick
    while _bytes(worlds[0]) == _bytes(worlds[1]):
        if worlds[0].tick == start + most or len(worlds[0].views) < 2 or len(worlds[1].views) < 2:
            return worlds[0].tick - start
        action = watcher(worlds[0].views[0])
        for world, rival in zip(worlds, rivals, strict=True):
            world.step({0: action, 1: rival(world.views[1])})
    one, other = (_in_sight(world.frame()) for world in worlds)
    assert one != other, f"Tick {worlds[0].tick} gives something away."
    return worlds[0].tick - start


def _watcher(seed, worlds, haunts):
    rng, wander = random.Random(seed), chaos(seed, haunts, pace=0.2)
    return lambda view: (_probes(rng, worlds) if rng.random() < 0.3 else []) + wander(view)


def _rival(seed):
    """It trains, builds, chops, mines and fights its creeps, and is often refused."""
    return chaos(seed, [AWAY, turned(CAMP, 1), (1900, 700)], pace=1.5)


@settings(max_examples=8)
@given(seed=st.integers(0, 2**32))
def test_nothing_out_of_sight_changes_a_view(seed):
    worlds, rivals = [armies(), armies()], [_rival(seed + 1), _rival(seed + 2)]
    assert _ticks_alike(worlds, rivals, _watcher(seed, worlds, [HOME]), 150) >= 30
    assert worlds[0].views[1] != worlds[1].views[1]
    assert _ticks_alike(worlds, rivals, _watcher(seed, worlds, [AWAY]), 500) < 500


@settings(max_examples=4)
@given(seed=st.integers(0, 2**32), options=st.sampled_from([{"race": "orc"}, {"handicap": 50}]))
def test_a_rivals_race_and_handicap_are_hidden(seed, options):
    worlds = [Match(field(), {"race": "random"}, each, seed=seed) for each in ({}, options)]
    rivals = [_rival(seed), _rival(seed)]
    assert _ticks_alike(worlds, rivals, _watcher(seed, worlds, [HOME]), 150) >= 30


def _scout(worlds, *orders):
    """Seat 0 gives the orders, and the ticks until it sees a difference are counted."""
    pending = [list(orders)]
    idle = [lambda view: []] * 2
    ticks = _ticks_alike(worlds, idle, lambda view: pending.pop() if pending else [], 300)
    assert ticks < 300
    return ticks


def _catch_up(worlds):
    worlds[0].wait(worlds[1].tick - worlds[0].tick)


@pytest.mark.parametrize("do", ["move", "build"])
def test_an_unseen_building_bends_no_path_and_refuses_no_site(do):
    worlds = [opening(), opening()]
    found(worlds[1], "barracks", (1088, 1088), seat=1)
    _catch_up(worlds)
    to = (1536, 1536) if do == "move" else (1088, 1088)
    assert _scout(worlds, order(do, worlds[0].one("worker"), to, code="hhou")) > 30


def test_a_building_that_fell_unseen_is_still_walked_round_and_still_blocks_its_site():
    match = opening()
    barracks, worker = found(match, "barracks", (576, 576), seat=1), match.one("worker")
    match.walk((match.one("worker", 1), AWAY), (worker, (0, 0)))
    match.walk((worker, (-1200, -1200)))
    worlds = [match, match.fork()]
    worlds[1].give(order("cancel", barracks))
    _catch_up(worlds)
    walk, site = order("move", worker, (1200, 1200)), order("build", worker, barracks, code="hhou")
    assert _scout(worlds, site, walk) > 20


def test_a_wall_of_trees_that_was_felled_unseen_is_still_walked_round():
    wall = [(-832, y) for y in range(-1472, -500, RULES.cell)]
    match = opening(trees=wall)
    worker = match.one("worker")
    match.walk((worker, (-1200, 1088)))
    worlds = [match, match.fork()]
    felling, workers = worlds[1], worlds[1].own("worker", 1)
    tree = min(felling.neutrals("tree", 1), key=lambda it: gap((832, 1088), it))
    felling.give(*(order("gather", worker, target=tree) for worker in workers))
    felling.until(lambda: tree["id"] not in [it["id"] for it in felling.neutrals("tree", 1)])
    felling.give(*(order("move", worker, AWAY) for worker in workers))
    _catch_up(worlds)
    gather = order("gather", worker, target=tree)
    assert _scout(worlds, gather, order("move", worker, (1100, 1088))) > 15


def test_a_mine_that_was_emptied_unseen_is_still_walked_to():
    worlds = [opening(gold=RULES.load), opening(gold=RULES.load)]
    mine = worlds[1].nearest("ngol", 1)
    worlds[1].give(order("gather", worlds[1].one("worker", 1), target=mine))
    worlds[1].until(lambda: worlds[1].nearest("ngol", 1)["gold"] == 0)
    _catch_up(worlds)
    assert _scout(worlds, order("gather", worlds[0].one("worker"), target=mine)) > 30


def test_creeps_that_were_killed_unseen_are_not_missed():
    worlds, camp = [armies(), armies()], turned(CAMP, 1)
    hunters = [unit for role in ("hero", "melee", "ranged") for unit in worlds[1].own(role, 1)]
    worlds[1].give(*(order("attack", unit, camp) for unit in hunters))
    worlds[1].until(lambda: worlds[1].neutrals("creep", 1))
    creep = worlds[1].nearest("creep", 1)
    worlds[1].until(lambda: not worlds[1].neutrals("creep", 1))
    _catch_up(worlds)
    hero = worlds[0].one("hero")
    assert _scout(worlds, order("attack", hero, target=creep), order("move", hero, camp)) > 20


def test_ids_do_not_tell_how_many_units_a_rival_has_made():
    worlds = [opening(), opening()]
    worlds[1].give(*[order("train", worlds[1].one("hall", 1), code="opeo")] * 2)
    _catch_up(worlds)
    for world in worlds:
        world.give(order("train", world.one("hall"), code="hpea"))
        world.wait(3 * UNITS["hpea"].ticks)
    assert [len(world.own("worker", 1)) - RULES.start_workers for world in worlds] == [0, 2]
    assert len(worlds[0].own("worker")) == RULES.start_workers + 1
    assert _bytes(worlds[0]) == _bytes(worlds[1])


def test_a_building_in_sight_does_not_show_what_it_is_doing():
    match = opening()
    hall = match.one("hall", 1)
    match.walk((match.one("worker"), (1100, 1500)))
    worlds = [match, match.fork()]
    worlds[1].give(order("train", hall, code="opeo"), order("rally", hall, (0, 0)))
    _catch_up(worlds)
    assert hall["id"] in [it["id"] for it in match.views[0]["visibleEnemies"]]
    assert _scout(worlds) == UNITS["opeo"].ticks - 1

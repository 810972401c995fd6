from itertools import pairwise

import pytest

from leitai_skirmish import RULES, UNITS
from tests.cartridges.skirmish.engine.playing import Match, gap, order, place
from tests.cartridges.skirmish.engine.scenes import armies, build, field, found


def _blows(match, unit, ticks):
    """The tick, target and damage of each that the unit strikes from now."""
    start = match.tick
    match.wait(ticks)
    return [
        (frame["turn"], hit["target"], hit["damage"])
        for frame in match.frames(start + 1)
        for hit in frame["hits"]
        if hit["by"] == unit["id"]
    ]


@pytest.mark.parametrize("seat", [0, 1])
def test_a_blow_does_damage_or_siege_once_a_cooldown(seat):
    match = armies()
    farm, worker = build(match, "food", (0, 0), 1 - seat), match.one("worker", 1 - seat)
    shooter = match.one("ranged", seat)
    stats = UNITS[shooter["type"]]
    match.give(order("move", shooter, (0, 0)))
    match.until(lambda: match.views[seat]["visibleEnemies"][1:])
    for target, damage in [(farm, stats.siege), (worker, stats.damage)]:
        match.give(order("attack", shooter, target=target))
        match.until(lambda target=target: match.now(target)["hp"] < target["hp"])
        ticks, targets, damages = zip(*_blows(match, shooter, 3 * stats.cooldown), strict=True)
        assert [later - earlier for earlier, later in pairwise(ticks)] == [stats.cooldown] * 2
        assert (set(targets), set(damages)) == ({target["id"]}, {damage})
    assert match.now(farm)["hp"] <= farm["hp"] - 4 * stats.siege


def test_equals_kill_each_other_on_one_tick():
    match = Match(field())
    one, other = match.one("worker"), match.one("worker", 1)
    match.walk((one, (-200, -30)), (other, (200, 30)))
    match.give(order("attack", one, target=other), order("attack", other, target=one))
    match.until(lambda: not (match.now(one) and match.now(other)))
    assert {death["id"]: death["by"] for death in match.frame()["deaths"]} == {
        one["id"]: [other["id"]],
        other["id"]: [one["id"]],
    }


def test_a_hurt_unit_slowly_heals():
    match = armies()
    worker, grunt = match.one("worker"), match.one("melee", 1)
    match.post((worker, (0, 0)), (grunt, (90, 0)))
    match.walk((worker, (-500, 0)))
    hurt = match.now(worker)["hp"]
    match.wait(3 * RULES.heal_ticks)
    assert match.now(worker)["hp"] == hurt + 3


def test_an_idle_fighter_goes_for_what_it_notices_as_far_as_the_leash_and_walks_back():
    match = armies()
    footman, bait = match.one("melee"), match.one("melee", 1)
    match.walk((footman, (-500, 0)))
    post = place(match.now(footman))
    match.post((bait, (post[0] + RULES.notice + 30, 0)))
    assert place(match.now(footman)) == post
    match.give(order("move", bait, post))
    match.wait(3)
    match.give(order("move", bait, (2500, 0)))
    trail = []
    for _ in range(80):
        match.wait(1)
        trail.append(gap(match.now(footman), post))
    assert RULES.leash - RULES.notice < max(trail) <= RULES.leash
    assert trail[-1] <= 12


@pytest.mark.parametrize(("role", "told"), [("worker", "stop"), ("ranged", "hold")])
def test_idle_workers_and_units_on_hold_fight_only_what_is_in_range(role, told):
    match = armies()
    unit, foe = match.one(role), match.one("melee", 1)
    reach = UNITS[unit["type"]].range
    match.post((unit, (0, 0)))
    match.give(order(told, unit))
    match.post((foe, (reach + 30, 0)))
    assert _blows(match, unit, 10) == []
    match.post((foe, (reach - 15, 0)))
    assert _blows(match, unit, 10)
    assert gap(match.now(unit), (0, 0)) < RULES.spacing


def test_a_move_fights_nothing_and_an_attack_on_a_point_fights_and_goes_on():
    match = armies()
    hero, worker = match.one("hero"), match.one("worker", 1)
    match.post((worker, (0, 200)), (hero, (-900, 0)))
    peaceful = match.fork()
    peaceful.give(order("move", hero, (900, 0)))
    assert _blows(peaceful, hero, 25) == []
    match.give(order("attack", hero, (900, 0)))
    match.until(lambda: "order" not in match.now(hero))
    assert match.now(worker) is None
    assert gap(match.now(hero), (900, 0)) <= 12


def test_a_unit_picks_the_nearest_that_can_strike_back():
    match = armies()
    found(match, "food", (0, 256), seat=1)
    rifleman, (near, far, *_) = match.one("ranged"), match.own("worker", 1)
    match.post((near, (300, 0)), (far, (400, -100)))
    match.post((rifleman, (0, 0)))
    assert {target for _, target, _ in _blows(match, rifleman, 15)} == {near["id"]}


def test_an_attack_on_what_goes_out_of_sight_becomes_one_on_where_it_was():
    match = armies()
    worker, seer = match.one("worker"), match.one("hero", 1)
    match.post((worker, (-800, 0)), (seer, (0, 0)))
    match.give(order("attack", worker, target=seer), order("move", seer, (2800, 0)))
    while match.views[0]["visibleEnemies"]:
        (last_seen,) = match.views[0]["visibleEnemies"]
        match.wait(1)
    match.wait(1)
    assert match.now(worker)["order"] == {"do": "attack", "x": last_seen["x"], "y": last_seen["y"]}


def test_a_tower_shoots_once_it_is_finished_and_at_the_target_that_it_is_given():
    match, stats = armies(), UNITS["hgtw"]
    near, far = match.own("melee", 1)
    match.post((near, (stats.range - 200, 0)), (far, (0, stats.range - 30)))
    tower = found(match, "tower", (0, 0))
    assert _blows(match, tower, stats.ticks) == []
    assert {blow[1:] for blow in _blows(match, tower, 10)} == {(near["id"], stats.damage)}
    match.give(order("attack", tower, target=far))
    assert {target for _, target, _ in _blows(match, tower, 10)} == {far["id"]}
    match.walk((far, (0, stats.range + 200)))
    assert "order" not in match.now(tower)

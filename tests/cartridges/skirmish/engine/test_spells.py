import pytest

from leitai_skirmish import RULES, SPELLS, UNITS
from tests.cartridges.skirmish.engine.playing import gap, order, place
from tests.cartridges.skirmish.engine.scenes import armies, build


def _cast(match, hero, spell, **aim):
    """Casts on the next tick, and gives the damage by target."""
    mana, stats = match.now(hero)["mana"], SPELLS[spell]
    match.give(order("cast", hero, spell=spell, **aim))
    after, frame = match.now(hero), match.frame()
    assert (after["mana"], after["cooldowns"][spell]) == (mana - stats.mana, stats.cooldown)
    assert "order" not in after
    assert [(cast["by"], cast["spell"]) for cast in frame["casts"]] == [(hero["id"], spell)]
    return {hit["target"]: hit["damage"] for hit in frame["hits"] if hit.get("spell") == spell}


def test_thunderbolt_hurts_and_stuns_a_unit_which_keeps_its_order():
    match, bolt = armies(), SPELLS["thunderbolt"]
    hero, grunt = match.one("hero"), match.one("melee", 1)
    match.post((hero, (0, 0)), (grunt, (bolt.range - 30, 0)))
    assert _cast(match, hero, "thunderbolt", target=grunt) == {grunt["id"]: bolt.damage}
    struck = match.now(grunt)
    assert (struck["hp"], struck["stunned"]) == (grunt["hp"] - bolt.damage, bolt.stun)
    assert match.views[0]["visibleEnemies"][0]["stunned"] == bolt.stun
    match.give(order("move", grunt, (2000, 0)), order("hold", hero))
    assert match.until(lambda: place(match.now(grunt)) != place(struck)) == bolt.stun


def test_a_hero_walks_into_range_to_cast():
    match, bolt = armies(), SPELLS["thunderbolt"]
    hero, grunt = match.one("hero"), match.one("melee", 1)
    match.post((hero, (-500, 0)), (grunt, (bolt.range - 100, 0)))
    match.give(order("cast", hero, spell="thunderbolt", target=grunt))
    match.until(lambda: "stunned" in match.now(grunt))
    assert 0 <= bolt.range - gap(match.now(hero), match.now(grunt)) < UNITS["Hmkg"].speed


def test_thunderclap_hits_the_enemy_units_round_the_hero():
    match, clap = armies(), SPELLS["thunderclap"]
    hero, friend, (one, two, far, *_) = (
        match.one("hero"),
        match.one("worker"),
        match.own("worker", 1),
    )
    near = clap.radius - 30
    match.post((one, (near, 0)), (two, (0, near)), (far, (near, near)), (friend, (0, -near)))
    match.post((hero, (0, 0)))
    assert _cast(match, hero, "thunderclap") == {one["id"]: clap.damage, two["id"]: clap.damage}


def test_chain_lightning_jumps_to_the_nearest_and_weakens():
    match, chain = armies(), SPELLS["chainlightning"]
    hero, row = match.one("hero", 1), match.own("worker") + match.own("melee")
    row = row[: chain.jumps + 2]
    pitch = min(chain.radius - 30, 200)
    match.post(*((unit, (0, -n * pitch)) for n, unit in enumerate(row)))
    match.post((hero, (chain.range - 30, 0)))
    expected, damage = {}, chain.damage
    for unit in row[:-1]:
        expected[unit["id"]], damage = damage, damage * 4 // 5
    assert _cast(match, hero, "chainlightning", target=row[0]) == expected


def test_chain_lightning_does_not_jump_far_or_to_a_building():
    match, chain = armies(), SPELLS["chainlightning"]
    build(match, "food", (0, -256))
    hero, (one, far, *_) = match.one("hero", 1), match.own("worker")
    match.post((one, (0, 0)), (far, (-chain.radius - 30, 0)), (hero, (chain.range - 30, 200)))
    match.post((hero, (chain.range - 30, 0)))
    assert _cast(match, hero, "chainlightning", target=one) == {one["id"]: chain.damage}


def test_earthquake_hits_buildings_and_units_round_a_point_and_spares_friends():
    match, quake = armies(), SPELLS["earthquake"]
    farm = build(match, "food", (0, -256))
    hero, friend, (one, far, *_) = match.one("hero", 1), match.one("worker", 1), match.own("worker")
    match.post((one, (-100, 0)), (far, (-quake.radius - 30, 0)), (friend, (100, 100)))
    match.post((hero, (quake.range - 30, 0)))
    hits = _cast(match, hero, "earthquake", at=(0, 0))
    assert hits == {farm["id"]: quake.siege, one["id"]: quake.damage}


@pytest.mark.parametrize(("seat", "spell"), [(0, "thunderclap"), (1, "earthquake")])
def test_a_spell_cools_down_and_mana_comes_back(seat, spell):
    match = armies()
    hero = match.one("hero", seat)
    _cast(match, hero, spell, at=hero)
    mana = match.now(hero)["mana"]
    match.wait(4 * RULES.mana_ticks)
    assert match.now(hero)["mana"] == mana + 4
    waited = match.until(lambda: match.now(hero)["cooldowns"][spell] == 0)
    assert waited == SPELLS[spell].cooldown - 4 * RULES.mana_ticks

"""A player that gives every kind of order, at random."""

import random

from leitai_skirmish import RULES, SPELLS, UNITS
from tests.cartridges.skirmish.engine.playing import gap, order, place


def chaos(seed, haunts, *, spread=500, pace=0.5):
    """Its units keep to within `spread` of the haunts, unless they see something to go for."""
    rng = random.Random(seed)

    def point():
        # Many are on lines between cells, or alike, which is where ties are.
        grain = rng.choice([1, RULES.cell // 2, 2 * RULES.cell])
        steps = spread // grain
        return [along + rng.randint(-steps, steps) * grain for along in place(rng.choice(haunts))]

    def pick(things):
        return rng.choice(things) if things else 0

    def command(view, unit):
        stats = UNITS[unit["type"]]
        near = [it for it in view["visibleEnemies"] + view["neutrals"] if gap(unit, it) < 1200]
        foe = pick([it for it in near if "hp" in it])
        if stats.size:
            return rng.choice(
                [order("train", unit, code=pick(stats.makes))] * 3
                + [order("rally", unit, point()), order("cancel", unit)]
                + [order("attack", unit, target=foe)]
            )
        choices = [order("move", unit, point()), order(rng.choice(["stop", "hold"]), unit)]
        if stats.role == "worker":
            buildings = [it for it in view["units"] if UNITS[it["type"]].size]
            choices += [order("gather", unit, target=pick([i for i in near if "hp" not in i]))] * 3
            choices += [order("build", unit, point(), code=pick(stats.makes))] * 2
            choices += [order("repair", unit, target=pick(buildings))]
        else:
            choices += [order("attack", unit, point())] * 4 + [order("attack", unit, target=foe)]
        for spell in stats.spells if foe else ():
            aim = {"unit": {"target": foe}, "point": {"at": foe}, "none": {}}[SPELLS[spell].aim]
            choices += [order("cast", unit, spell=spell, **aim)] * 4
        return rng.choice(choices)

    def act(view):
        def is_due(unit):
            is_free = "order" not in unit and not UNITS[unit["type"]].size
            return rng.random() < pace / (4 if is_free or "mana" in unit else 30)

        return [command(view, unit) for unit in view["units"] if is_due(unit)]

    return act

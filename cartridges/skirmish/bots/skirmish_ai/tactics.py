"""Controls the built-in bots' individual units in a fight."""

from leitai_skirmish import SPELLS, Skirmish, Unit

from .measures import near
from .orders import strike

_WORTH_AN_AREA = 3


def cast_spells(g: Skirmish, hero: Unit, foes: list[Unit]) -> None:
    for name in sorted(hero.stats.spells, key=lambda each: SPELLS[each].aim == "unit"):
        spell = SPELLS[name]
        if not g.can_cast(hero, name) or g.has_new_order(hero):
            continue
        in_range = near(foes, hero, spell.range)
        units = [each for each in in_range if not each.is_building]
        if spell.aim == "none":
            caught = [each for each in near(foes, hero, spell.radius) if not each.is_building]
            if len(caught) >= _WORTH_AN_AREA:
                g.cast(hero, name)
        elif spell.aim == "point":
            centre = max(in_range, key=lambda at: len(near(foes, at, spell.radius)), default=None)
            if centre and len(near(foes, centre, spell.radius)) >= 2 * _WORTH_AN_AREA:
                g.cast(hero, name, x=centre.x, y=centre.y)
        elif units:
            g.cast(hero, name, max(units, key=lambda each: each.stats.damage / each.hp**0.25))


def focus_fire(g: Skirmish, unit: Unit, foes: list[Unit]) -> bool:
    """Aims at what is in range and costs least to silence. Says whether anything is."""
    reach = unit.stats.range + 20
    armed = [each for each in near(foes, unit, reach) if each.stats.damage and not each.is_building]
    if armed:
        strike(g, unit, min(armed, key=lambda foe: foe.hp * foe.stats.cooldown / foe.stats.damage))
    return bool(armed)

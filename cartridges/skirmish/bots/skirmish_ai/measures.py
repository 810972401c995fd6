"""Totals over groups of units, shared by several parts of the built-in bots."""

from collections.abc import Iterable, Sequence
from math import sqrt

from leitai_skirmish import Mine, Point, Skirmish, Unit, distance

MINE_REACH = 1500
"""A hall this near a mine works it."""


def power(units: Iterable[Unit]) -> float:
    """Of two forces, the one with more should win."""
    return sum(_power(unit) for unit in units if unit.stats.damage and not unit.unfinished)


def _power(unit: Unit) -> float:
    stats = unit.stats
    edge = (1.35 if stats.range > 200 else 1) * (1.3 if stats.spells else 1)
    return edge * sqrt(unit.hp * stats.damage / stats.cooldown)


def middle(units: Sequence[Unit]) -> Point:
    """Where the unit nearest to their mean stands, which, unlike the mean, is on land."""
    x, y = sum(unit.x for unit in units) / len(units), sum(unit.y for unit in units) / len(units)
    central = min(units, key=lambda unit: (unit.x - x) ** 2 + (unit.y - y) ** 2)
    return Point(central.x, central.y)


def near(units: Iterable[Unit], at: Unit | Mine | Point, radius: float) -> list[Unit]:
    x, y, most = at.x, at.y, radius * radius
    return [unit for unit in units if (unit.x - x) ** 2 + (unit.y - y) ** 2 <= most]


def towers_over(units: Iterable[Unit], at: Unit | Point) -> list[Unit]:
    """The finished towers that can hit what stands at or beside the point."""
    towers = (unit for unit in units if unit.role == "tower" and not unit.unfinished)
    return [tower for tower in towers if distance(tower, at) <= tower.stats.range + 200]


def worked_mines(g: Skirmish) -> list[Mine]:
    halls = g.own("hall")
    return [mine for mine in g.gold_mines() if near(halls, mine, MINE_REACH)]


def next_mine(g: Skirmish) -> Mine | None:
    """The nearest that no seat is known to have a hall at."""
    halls = [each for each in g.buildings() + g.known_enemy_buildings() if each.role == "hall"]
    free = [
        mine
        for mine in g.gold_mines()
        if not near(halls, mine, MINE_REACH)
        and all(distance(start, mine) > MINE_REACH for start in g.enemy_starts())
    ]
    return g.nearest(free, g.starts[g.match.me])

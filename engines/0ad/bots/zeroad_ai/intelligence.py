"""What the bot knows of its rivals' soldiers: those in sight, those seen before, and a guess."""

from collections.abc import Iterable

from leitai_0ad import Point, Unit, ZeroAD

_WORTH = {"spearman": 1.0, "slinger": 1.0, "cavalry": 1.3, "worker": 0.1, "hall": 4, "tower": 2}
_FIRST_ARMY = 5.3
_TICKS_A_SOLDIER = 60
"""About how fast a rival's army grows while nobody watches."""
_SURVEY_CELLS = (-60, 0, 60)


def strength(units: Iterable[Unit]) -> float:
    """In fresh spearmen. A wounded unit still strikes as hard, so it keeps half its worth."""
    return sum(
        _WORTH.get(unit.type, 0) * (1 + unit.hp / unit.stats.hp) / 2
        for unit in units
        if not unit.unfinished
    )


class Intelligence:
    def __init__(self) -> None:
        self._soldiers: dict[int, tuple[Unit, int]] = {}
        """Each as it was last seen, with the tick."""
        self._looked: dict[Point, int] = {}
        """When each of some points round the rivals' starts was last in sight."""
        self._last_update = 0

    def update(self, g: ZeroAD) -> None:
        for id_, (unit, tick) in list(self._soldiers.items()):
            # One that vanishes from the middle of the seat's sight has died.
            if tick == self._last_update and not g.unit(id_) and _is_watched(g, unit):
                del self._soldiers[id_]
        for unit in g.enemies:
            if not unit.is_building and unit.type != "worker":
                self._soldiers[unit.id] = (unit, g.tick)
        for point in self._looked or _survey_points(g):
            self._looked[point] = g.tick if g.can_see(point) else self._looked.get(point, 0)
        self._last_update = g.tick

    def soldiers(self, g: ZeroAD, within_ticks: int) -> list[Unit]:
        """Those that were seen lately, where they were then."""
        return [unit for unit, tick in self._soldiers.values() if g.tick - tick <= within_ticks]

    def army(self, g: ZeroAD, seat: int) -> float:
        """A rival's strength: all that was seen, and what it may have trained unseen since."""
        seen = strength(unit for unit, _ in self._soldiers.values() if unit.owner == seat)
        ages = [
            g.tick - tick
            for point, tick in self._looked.items()
            if g.nearest(g.starts, point) == g.starts[seat]
        ]
        unseen = sum(ages) / max(1, len(ages)) / _TICKS_A_SOLDIER
        return (seen if self._soldiers or not g.has_fog else _FIRST_ARMY) + unseen

    def stalest(self, points: Iterable[Point] | None = None) -> Point | None:
        """The surveyed point that has been out of sight the longest."""
        return min(points or self._looked, key=self._looked.__getitem__, default=None)


def _is_watched(g: ZeroAD, unit: Unit) -> bool:
    corners = (Point(unit.x + x, unit.y + y) for x in (-10, 10) for y in (-10, 10))
    return all(g.can_see(corner) or not g.is_land(corner) for corner in corners)


def _survey_points(g: ZeroAD) -> list[Point]:
    around = [(x, y) for x in _SURVEY_CELLS for y in _SURVEY_CELLS]
    points = (Point(start.x + x, start.y + y) for start in g.enemy_starts() for x, y in around)
    return [point for point in points if g.is_land(point)]

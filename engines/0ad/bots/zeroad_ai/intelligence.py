"""What the bot knows of its rivals' soldiers: those in sight, those seen before, and a guess."""

from collections.abc import Iterable

from leitai_0ad import Point, Unit, ZeroAD

_WORTH = {"spearman": 1.0, "slinger": 1.0, "cavalry": 1.3}
_SURVEY_OFFSETS = (-70, -25, 25, 70)
_FRESH_TICKS = 600
_MEMORY_TICKS = 1500
"""A soldier may die unseen, so he is not counted for ever."""


def strength(units: Iterable[Unit]) -> float:
    """In fresh spearmen. A wounded unit still strikes as hard, so it keeps half its worth."""
    return sum(_WORTH.get(unit.type, 0) * (1 + unit.hp / unit.stats.hp) / 2 for unit in units)


class Intelligence:
    def __init__(self) -> None:
        self._soldiers: dict[int, tuple[Unit, int]] = {}
        """Each as it was last seen, with the tick."""
        self._looked: dict[int, dict[Point, int]] = {}
        """By rival, when each of some points round its start was last in sight."""
        self._last_update = 0

    def update(self, g: ZeroAD) -> None:
        for id_, (unit, tick) in list(self._soldiers.items()):
            # One that vanishes from the middle of the seat's sight has died.
            has_died = tick == self._last_update and not g.unit(id_) and _is_watched(g, unit)
            if has_died or g.tick - tick > _MEMORY_TICKS:
                del self._soldiers[id_]
        self._soldiers |= {unit.id: (unit, g.tick) for unit in g.enemies if unit.type in _WORTH}
        for seat, start in enumerate(g.starts):
            if seat != g.match.me:
                if seat not in self._looked:
                    self._looked[seat] = dict.fromkeys(_points_round(g, start), -_FRESH_TICKS)
                looked = self._looked[seat]
                looked |= {point: g.tick for point in looked if g.can_see(point)}
        self._last_update = g.tick

    def soldiers(self, g: ZeroAD, within_ticks: int) -> list[Unit]:
        """Those that were seen lately, where they were then."""
        return [unit for unit, tick in self._soldiers.values() if g.tick - tick <= within_ticks]

    def ignorance(self, g: ZeroAD, seat: int) -> float:
        """From 0, if all of a rival's base is in sight, to 1, if none has been for a long time."""
        ages = [min(1, (g.tick - tick) / _FRESH_TICKS) for tick in self._looked[seat].values()]
        return sum(ages) / max(1, len(ages))

    def army(self, g: ZeroAD, seat: int) -> float:
        """A rival's strength. With its base unseen, it is put halfway to this seat's own."""
        seen = strength(unit for unit, _ in self._soldiers.values() if unit.owner == seat)
        return seen + self.ignorance(g, seat) * max(0, strength(g.units) - seen) / 2


def _is_watched(g: ZeroAD, unit: Unit) -> bool:
    corners = (Point(unit.x + x, unit.y + y) for x in (-10, 10) for y in (-10, 10))
    return all(g.can_see(corner) or not g.is_land(corner) for corner in corners)


def _points_round(g: ZeroAD, start: Point) -> list[Point]:
    points = (Point(start.x + x, start.y + y) for x in _SURVEY_OFFSETS for y in _SURVEY_OFFSETS)
    return [point for point in points if g.is_land(point)]

"""Rides a cavalryman round a rival's base to look at it, and at any worker who is unguarded."""

from collections.abc import Iterator
from math import cos, sin

from leitai_0ad import Point, Unit, ZeroAD, distance, towards

from .intelligence import Intelligence

_ORBITS = (110, 125, 140)
_TURN = 0.45
_PATIENCE_TICKS = 60
_KEEP_OFF = {"spearman": 35, "slinger": 72, "cavalry": 65, "hall": 100, "tower": 90}
_FLIGHT = 45
_REPLACE_TICKS = 600


class Scout:
    """He rides out even if the whole map is shown, since he is also the only raider."""

    def __init__(self, known: Intelligence) -> None:
        self._known = known
        self._turn = _TURN
        self._goal: Point | None = None
        self._since = 0
        self._last_alive = 0
        self.is_wanted = False
        """Whether to train another."""

    def command(self, g: ZeroAD, rival: int) -> None:
        if g.count("cavalry"):
            self._last_alive = g.tick
        self.is_wanted = g.tick - self._last_alive > _REPLACE_TICKS
        if not (scout := next(iter(g.own("cavalry")), None)):
            return
        guards = [*self._known.soldiers(g, within_ticks=15), *g.known_enemy_buildings()]
        prey = (it for it in g.enemies if it.type == "worker" and not any(_dangers(guards, it)))
        if danger := g.nearest(_dangers(guards, scout), scout):
            ways = [towards(scout, danger, -_FLIGHT), towards(scout, g.starts[g.match.me], _FLIGHT)]
            if way := next(filter(g.is_land, ways), None):
                g.move(scout, *way)
            self._goal = None
        elif worker := g.nearest(prey, scout):
            if scout.order.get("target") != worker.id:
                g.attack(scout, worker)
            self._goal = None
        elif (
            not self._goal
            or not scout.order
            or distance(scout, self._goal) < 20
            or g.tick - self._since > _PATIENCE_TICKS
        ):
            self._goal, self._since = self._next_goal(g, scout, g.starts[rival]), g.tick
            if self._goal:
                g.move(scout, *self._goal)

    def _next_goal(self, g: ZeroAD, scout: Unit, base: Point) -> Point | None:
        """A little further round the base. At the map's edge, he turns back."""
        x, y = scout.x - base.x, scout.y - base.y
        for _ in range(2):
            c, s = cos(self._turn), sin(self._turn)
            ahead = Point(round(base.x + x * c - y * s), round(base.y + x * s + y * c))
            for radius in _ORBITS:
                if g.is_land(goal := towards(base, ahead, radius)):
                    return goal
            self._turn = -self._turn
        return None


def _dangers(guards: list[Unit], to: Unit) -> Iterator[Unit]:
    return (it for it in guards if it.type in _KEEP_OFF and distance(it, to) < _KEEP_OFF[it.type])

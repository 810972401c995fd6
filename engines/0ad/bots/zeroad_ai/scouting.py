"""Rides a cavalryman round the nearest rival's base, and keeps him out of reach."""

from math import cos, sin

from leitai_0ad import Point, Unit, ZeroAD, distance, towards

_ORBITS = (100, 120, 140, 85)
_TURN = 0.45
_PATIENCE_TICKS = 60
_SAFETY = 18


class Scout:
    def __init__(self) -> None:
        self._angle = 0.0
        self._turn = _TURN
        self._goal: Point | None = None
        self._since = 0

    def command(self, g: ZeroAD, rival: Point) -> None:
        if not (scout := next(iter(g.own("cavalry")), None)):
            return
        danger = g.nearest((each for each in g.enemies if _can_hurt(each, scout)), scout)
        if danger:
            ways = [towards(scout, danger, -35), towards(scout, g.starts[g.match.me], 35)]
            if way := next(filter(g.is_land, ways), None):
                g.move(scout, *way)
            self._goal = None
        elif (
            not self._goal
            or not scout.order
            or distance(scout, self._goal) < 20
            or g.tick - self._since > _PATIENCE_TICKS
        ):
            self._goal, self._since = self._next_goal(g, scout, rival), g.tick
            if self._goal:
                g.move(scout, *self._goal)

    def _next_goal(self, g: ZeroAD, scout: Unit, rival: Point) -> Point | None:
        """A little further round the base. At the map's edge, it turns back."""
        for _ in range(2):
            c, s = cos(self._turn), sin(self._turn)
            x, y = scout.x - rival.x, scout.y - rival.y
            ahead = Point(round(rival.x + x * c - y * s), round(rival.y + x * s + y * c))
            for radius in _ORBITS:
                if g.is_land(goal := towards(rival, ahead, radius)):
                    return goal
            self._turn = -self._turn
        return None


def _can_hurt(enemy: Unit, scout: Unit) -> bool:
    is_armed = enemy.stats.damage and enemy.type != "worker" and not enemy.unfinished
    return bool(is_armed) and distance(enemy, scout) < enemy.stats.range + _SAFETY

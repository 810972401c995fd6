"""Points and strokes, in whole numbers so that every machine makes the same board."""

from collections.abc import Iterator
from math import isqrt
from typing import NamedTuple

CELL = 128
_ONE = 65_536
_COSINE_AND_SINE = {2: (-_ONE, 0), 3: (-_ONE // 2, 56_756), 4: (0, _ONE)}


class Point(NamedTuple):
    x: int
    y: int

    def plus(self, other: "Point") -> "Point":
        return Point(self.x + other.x, self.y + other.y)

    def minus(self, other: "Point") -> "Point":
        return Point(self.x - other.x, self.y - other.y)

    def length(self) -> int:
        return isqrt(self.x**2 + self.y**2)

    def scaled_to(self, length: int) -> "Point":
        own = max(1, self.length())
        return Point(self.x * length // own, self.y * length // own)

    def on_cell(self) -> "Point":
        return Point(self.x // CELL * CELL + CELL // 2, self.y // CELL * CELL + CELL // 2)

    def on_corner(self) -> "Point":
        return self.on_cell().minus(Point(CELL // 2, CELL // 2))

    def orbit(self, seats: int) -> list["Point"]:
        """This point of seat 0's, and its counterpart for each other seat."""
        cosine, sine = _COSINE_AND_SINE[seats]
        points = [self]
        while len(points) < seats:
            x, y = points[-1]
            points.append(Point((x * cosine - y * sine) // _ONE, (x * sine + y * cosine) // _ONE))
        return points


class Stroke(NamedTuple):
    """All that is within `radius` of a line."""

    start: Point
    end: Point
    radius: int

    def orbit(self, seats: int) -> list["Stroke"]:
        ends = zip(self.start.orbit(seats), self.end.orbit(seats), strict=True)
        return [Stroke(start, end, self.radius) for start, end in ends]

    def gap(self, point: Point) -> int:
        """How far outside it the point is."""
        line, offset = self.end.minus(self.start), point.minus(self.start)
        along, whole = line.x * offset.x + line.y * offset.y, line.x**2 + line.y**2
        if along <= 0:
            return offset.length() - self.radius
        if along >= whole:
            return point.minus(self.end).length() - self.radius
        return isqrt((line.x * offset.y - line.y * offset.x) ** 2 // whole) - self.radius

    def is_clear_of(self, other: "Stroke", gap: int) -> bool:
        least = gap + self.radius + other.radius
        for axis in (0, 1):
            own, its = (self.start[axis], self.end[axis]), (other.start[axis], other.end[axis])
            if max(min(own) - max(its), min(its) - max(own)) > least:
                return True
        line = self.end.minus(self.start)
        steps = line.length() // CELL + 1
        along = (Point(line.x * n // steps, line.y * n // steps) for n in range(steps + 1))
        return all(other.gap(self.start.plus(each)) > gap + self.radius for each in along)

    def cells(self) -> Iterator[Point]:
        def span(one: int, other: int) -> range:
            first = (min(one, other) - self.radius) // CELL * CELL + CELL // 2
            return range(first, max(one, other) + self.radius + 1, CELL)

        for y in span(self.start.y, self.end.y):
            for x in span(self.start.x, self.end.x):
                if self.gap(Point(x, y)) <= 0:
                    yield Point(x, y)


def disc(centre: Point, cells: int) -> Stroke:
    return Stroke(centre, centre, cells * CELL)

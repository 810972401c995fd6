"""Places seat 0's home, expansions and obstacles. Every other seat gets a rotated copy."""

import random
from dataclasses import dataclass

from ._shapes import CELL, Point, Stroke, disc

_TRIES = 400
_GUARDS = (("ngno", "ngno", "nftr"), ("nogr", "nftr", "ngno"), ("nogr", "nogr", "nftr", "nftr"))
_HOME_GOLD = 6000
_EXPANSION_GOLD = (6000, 7000, 9000)
_CELLS_AN_OBSTACLE = 220
# Between any two obstacles, so that a way that one seat has is open to all three on a round board.
_PASSAGE = 3 * CELL


@dataclass(frozen=True)
class Site:
    mine: Point
    gold: int
    camp: Point | None = None
    creeps: tuple[str, ...] = ()


class Layout:
    def __init__(self, seed: int, seats: int, rows: int, cols: int, expansions: int) -> None:
        # Python promises to keep the sequence of random(), and of no other method.
        self._random = random.Random(seed).random
        self._seats = seats
        self._half = Point(cols * CELL // 2, rows * CELL // 2)
        self._clearings: list[Stroke] = []
        self.sites: list[Site] = []
        self.obstacles: list[tuple[Stroke, str]] = []

        # A sliver of land between the wood and a round rim would not be there for every seat.
        inset = (12 if seats == 3 else 11) * CELL
        corner = Point(inset - self._half.x, inset - self._half.y)
        self.start = (corner.scaled_to(self._half.x - inset) if seats == 3 else corner).on_corner()
        self._lay_home()
        for number in range(expansions):
            self._lay_expansion(number)
        for _ in range(rows * cols // seats // _CELLS_AN_OBSTACLE):
            self._lay_obstacle()

    def margin(self, point: Point) -> int:
        """How far inside the playing field the point is. For three seats the field is round."""
        if self._seats == 3:
            return self._half.x - CELL - point.length()
        return min(self._half.x - abs(point.x), self._half.y - abs(point.y))

    def _lay_home(self) -> None:
        """The mine is to one side of the hall, and the wood behind it and to the other."""
        start, hand = self.start, self._between(0, 1) * 2 - 1

        def beside(behind: int, aside: int, cells: int) -> Point:
            x, y = (
                start.x * behind - start.y * aside * hand,
                start.y * behind + start.x * aside * hand,
            )
            return start.plus(Point(x, y).scaled_to(cells * CELL))

        self.sites.append(Site(beside(1, 2, 9).on_cell(), _HOME_GOLD))
        self.obstacles.append((Stroke(beside(9, -1, 8), beside(1, -3, 8), 3 * CELL // 2), "T"))
        bend = self._near(Point(start.x // 2, start.y // 2), 0, 6)
        self._clearings += [
            disc(start, 12),
            Stroke(start, bend, 2 * CELL),
            Stroke(bend, Point(0, 0), 2 * CELL),
        ]

    def _lay_expansion(self, number: int) -> None:
        for attempt in range(_TRIES * 5):
            furthest = 22 + 10 * number + attempt // 20
            hall = self._near(self.start, 17 + 6 * number, furthest).on_corner()
            mine = self._near(hall, 9, 9).on_cell()
            camp = mine.plus(hall.minus(mine).scaled_to(4 * CELL)).on_cell()
            clearing = Stroke(hall, mine, 4 * CELL)
            is_inside = self.margin(hall) > 5 * CELL and self.margin(mine) > 3 * CELL
            fits = is_inside and self._are_apart(mine, camp)
            # Armies on the main roads must not wake the camp.
            if fits and self._is_clear(clearing, self._clearings[: 3 + number], CELL):
                self.sites.append(Site(mine, _EXPANSION_GOLD[number], camp, _GUARDS[number]))
                self._clearings.insert(3 + number, clearing)
                self._clearings.append(Stroke(self.start, hall, 3 * CELL // 2))
                return
        raise ValueError(
            f"There is no room for {number + 1} expansions a seat. Give larger --rows and --cols, "
            f"or --option expansions={number}."
        )

    def _lay_obstacle(self) -> None:
        half, letter = self._half, "##~~T"[self._between(0, 4)]
        for _ in range(_TRIES):
            start = Point(self._between(-half.x, half.x), self._between(-half.y, half.y))
            radius = CELL + 40 if letter == "T" else self._between(3 * CELL // 2, 3 * CELL)
            stroke = Stroke(start, self._near(start, 2, 5 if letter == "T" else 11), radius)
            if (
                min(self.margin(start), self.margin(stroke.end)) > radius + _PASSAGE
                and self._is_clear(stroke, self._clearings, 0)
                and self._is_clear(stroke, [each for each, _ in self.obstacles], _PASSAGE)
            ):
                self.obstacles.append((stroke, letter))
                return

    def _are_apart(self, mine: Point, camp: Point) -> bool:
        """For every seat, once they are on the grid. Each is three cells across."""
        pairs = zip(mine.orbit(self._seats), camp.orbit(self._seats), strict=True)
        gaps = (one.on_cell().minus(other.on_cell()) for one, other in pairs)
        return all(max(abs(gap.x), abs(gap.y)) >= 3 * CELL for gap in gaps)

    def _is_clear(self, stroke: Stroke, others: list[Stroke], gap: int) -> bool:
        """Of the others, of their counterparts, and of its own."""
        images = stroke.orbit(self._seats)
        return all(stroke.is_clear_of(image, _PASSAGE) for image in images[1:]) and all(
            image.is_clear_of(other, gap) for other in others for image in images
        )

    def _between(self, least: int, most: int) -> int:
        return least + int(self._random() * (most - least + 1))

    def _near(self, point: Point, least_cells: int, most_cells: int) -> Point:
        way = Point(self._between(-1000, 1000), self._between(-1000, 1000) | 1)
        return point.plus(way.scaled_to(self._between(least_cells * CELL, most_cells * CELL)))

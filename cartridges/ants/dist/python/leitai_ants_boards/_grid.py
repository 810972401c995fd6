"""A wrapping grid, and the translation that maps each seat's part of it to the next seat's."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import gcd, isqrt, lcm

SIGHT = 77
"""Squared, like every distance here that is not counted in steps."""


@dataclass(frozen=True)
class Grid:
    """A cell is its index in row-major order."""

    rows: int
    cols: int
    players: int
    dr: int
    dc: int

    @property
    def cells(self) -> range:
        return range(self.rows * self.cols)

    def offset(self, cell: int, dr: int, dc: int) -> int:
        row, col = divmod(cell, self.cols)
        return (row + dr) % self.rows * self.cols + (col + dc) % self.cols

    def neighbours(self, cell: int) -> tuple[int, ...]:
        return self._neighbours[cell]

    def distance2(self, a: int, b: int) -> int:
        dr = abs(a // self.cols - b // self.cols)
        dc = abs(a % self.cols - b % self.cols)
        return min(dr, self.rows - dr) ** 2 + min(dc, self.cols - dc) ** 2

    def disc(self, centre: int, radius2: int) -> Iterator[int]:
        reach = isqrt(radius2)
        for dr in range(-reach, reach + 1):
            width = isqrt(radius2 - dr * dr)
            for dc in range(-width, width + 1):
                yield self.offset(centre, dr, dc)

    def walk(self, start: int, water: Container[int], limit: int | None = None) -> dict[int, int]:
        """The steps over land to each cell that can be reached, nearest first."""
        steps = {start: 0}
        queue = [start]
        for cell in queue:
            if steps[cell] == limit:
                break
            for neighbour in self.neighbours(cell):
                if neighbour not in steps and neighbour not in water:
                    steps[neighbour] = steps[cell] + 1
                    queue.append(neighbour)
        return steps

    def orbit(self, cell: int) -> Sequence[int]:
        """The cell and its counterparts, by seat."""
        return self._orbits[cell]

    @cached_property
    def share(self) -> list[int]:
        """One cell of each orbit."""
        return [cell for cell in self.cells if cell == min(self.orbit(cell))]

    @cached_property
    def spacing(self) -> int:
        """How close a cell is to its nearest counterpart."""
        others = (self.offset(0, seat * self.dr, seat * self.dc) for seat in range(1, self.players))
        return min(self.distance2(0, other) for other in others)

    @cached_property
    def _neighbours(self) -> list[tuple[int, ...]]:
        return _shifted(self.rows, self.cols, ((-1, 0), (0, 1), (1, 0), (0, -1)))

    @cached_property
    def _orbits(self) -> list[tuple[int, ...]]:
        shifts = tuple((seat * self.dr, seat * self.dc) for seat in range(self.players))
        return _shifted(self.rows, self.cols, shifts)


@lru_cache(maxsize=8)
def _shifted(rows: int, cols: int, shifts: tuple[tuple[int, int], ...]) -> list[tuple[int, ...]]:
    """For each cell, where each shift takes it. Training makes many boards of one size."""
    return [
        tuple((row + dr) % rows * cols + (col + dc) % cols for dr, dc in shifts)
        for row in range(rows)
        for col in range(cols)
    ]


def symmetric_grids(rows: int, cols: int, players: int) -> list[Grid]:
    """One grid for each shift that comes home in exactly `players` steps."""
    return [
        Grid(rows, cols, players, dr, dc)
        for dr in range(0, rows, rows // gcd(rows, players))
        for dc in range(0, cols, cols // gcd(cols, players))
        if lcm(rows // gcd(rows, dr), cols // gcd(cols, dc)) == players
    ]

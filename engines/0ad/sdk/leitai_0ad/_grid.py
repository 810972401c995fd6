"""Sets of map cells as bitboards: one integer with a bit for each cell, row by row.

A shift moves a whole shape, so plain Python can work out what a hundred units see within a tick.
"""

from collections.abc import Iterable, Iterator
from functools import cache
from math import floor, isqrt

from ._things import Placed, Point

CELL = 4
_BORDER = 32
"""Cells of padding, more than any shape's radius, so that none wraps round into another row."""
_SEARCH_CELLS = 32


class Grid:
    def __init__(self, terrain: list[str]) -> None:
        self._side = len(terrain)
        self._stride = self._side + _BORDER
        digits = str.maketrans(".#~", "100")
        rows = "".join(row.translate(digits).ljust(self._stride, "0") for row in terrain)
        self.land = int(rows[::-1], 2) << self._index(0, 0)

    def holds(self, cells: int, at: Placed) -> bool:
        col, row = int(at.x // CELL), int(at.y // CELL)
        is_inside = 0 <= col < self._side and 0 <= row < self._side
        return is_inside and bool(cells & 1 << self._index(col, row))

    def discs(self, circles: Iterable[tuple[int, int, int]]) -> int:
        """The cells within some (x, y, radius), which is right to within a cell and a half."""
        cells = 0
        for col, row, radius in {(x // CELL, y // CELL, r // CELL) for x, y, r in circles if r > 0}:
            cells |= _disc(radius, self._stride) << self._index(col - radius, row - radius)
        return cells

    def boxes(self, boxes: Iterable[tuple[float, float, float, float]]) -> int:
        """The cells that some (x, y, width, height) touches, where (x, y) is its centre."""
        cells = 0
        for x, y, width, height in boxes:
            left, right = floor((x - width / 2) / CELL), floor((x + width / 2) / CELL)
            top, bottom = floor((y - height / 2) / CELL), floor((y + height / 2) / CELL)
            if 0 <= x < self._side * CELL and 0 <= y < self._side * CELL:
                box = _box(right - left + 1, bottom - top + 1, self._stride)
                cells |= box << self._index(left, top)
        return cells

    def interior(self, cells: int) -> int:
        """The cells whose eight neighbours are all in the set too."""
        cells &= cells << 1 & cells >> 1
        return cells & cells << self._stride & cells >> self._stride

    def fits(self, free: int, width: int, height: int, near: Placed) -> Iterator[Point]:
        """The centres at which a box lies wholly on free cells, the nearest first."""
        cols, rows = -(-width // CELL), -(-height // CELL)
        for step in [1] * (cols - 1) + [self._stride] * (rows - 1):
            free &= free >> step
        corners = f"{free:b}"[::-1]
        left, top = round(near.x / CELL - cols / 2), round(near.y / CELL - rows / 2)
        for across, down in _offsets() if free else ():
            col, row = left + across, top + down
            index = self._index(col, row)
            if 0 <= col < self._side and 0 <= index < len(corners) and corners[index] == "1":
                yield Point(col * CELL + cols * CELL // 2, row * CELL + rows * CELL // 2)

    def _index(self, col: int, row: int) -> int:
        return (row + _BORDER) * self._stride + col + _BORDER


@cache
def _disc(radius: int, stride: int) -> int:
    halves = (isqrt(radius**2 - down**2) for down in range(-radius, radius + 1))
    return sum(
        (1 << 2 * half + 1) - 1 << row * stride + radius - half for row, half in enumerate(halves)
    )


@cache
def _box(cols: int, rows: int, stride: int) -> int:
    return sum((1 << cols) - 1 << row * stride for row in range(rows))


@cache
def _offsets() -> list[tuple[int, int]]:
    span = range(-_SEARCH_CELLS, _SEARCH_CELLS + 1)
    by_distance = sorted((x * x + y * y, x, y) for x in span for y in span)
    return [(x, y) for _, x, y in by_distance]

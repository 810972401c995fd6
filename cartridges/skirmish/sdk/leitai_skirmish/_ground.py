"""Finds where a building can be placed, from the terrain that a seat has seen."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from ._numbers import RULES
from ._stats import Stats
from ._things import Placed, Point

_CELL = RULES.cell
_SEARCH_CELLS = 16


class Plot(NamedTuple):
    """The square that something covers."""

    x: float
    y: float
    cells: int

    def is_within(self, gap_cells: int, other: "Plot") -> bool:
        least = (self.cells + other.cells + 2 * gap_cells) * _CELL / 2
        return abs(self.x - other.x) < least and abs(self.y - other.y) < least


class Ground:
    def __init__(self, terrain: list[str], mines: Iterable[Placed]) -> None:
        self._terrain = terrain
        self._mines = [Plot(mine.x, mine.y, RULES.mine_size) for mine in mines]
        self._corner = Point(-len(terrain[0]) * _CELL // 2, -len(terrain) * _CELL // 2)

    def letter(self, at: Placed) -> str:
        row, col = int((at.y - self._corner.y) // _CELL), int((at.x - self._corner.x) // _CELL)
        inside = 0 <= row < len(self._terrain) and 0 <= col < len(self._terrain[0])
        return self._terrain[row][col] if inside else "#"

    def sites(self, kind: Stats, near: Placed, taken: list[Plot]) -> Iterator[Point]:
        """Those with a free cell all round, so that none can wall units in. The nearest first."""
        offset = kind.size % 2 * _CELL // 2
        first = Point(*(round((at - offset) / _CELL) * _CELL + offset for at in (near.x, near.y)))
        mine_gap = RULES.mine_gap if kind.role == "hall" else 1
        # Mirrored by the side of the board, so that seats lay out their bases alike.
        across, down = (_CELL if near.x < 0 else -_CELL), (_CELL if near.y < 0 else -_CELL)
        for right, below in _offsets():
            plot = Plot(first.x + right * across, first.y + below * down, kind.size)
            if (
                not any(plot.is_within(1, other) for other in taken)
                and not any(plot.is_within(mine_gap, mine) for mine in self._mines)
                and self._is_land_around(plot)
            ):
                yield Point(int(plot.x), int(plot.y))

    def _is_land_around(self, plot: Plot) -> bool:
        side = plot.cells + 2
        col = int(plot.x - self._corner.x - side * _CELL // 2) // _CELL
        row = int(plot.y - self._corner.y - side * _CELL // 2) // _CELL
        rows = [line[col : col + side] for line in self._terrain[row : row + side]]
        return min(row, col) >= 0 and rows == ["." * side] * side


@cache
def _offsets() -> list[tuple[int, int]]:
    span = range(-_SEARCH_CELLS, _SEARCH_CELLS + 1)
    return sorted(((x, y) for x in span for y in span), key=lambda at: at[0] ** 2 + at[1] ** 2)

"""Cells and directions on a grid that wraps both ways."""

from functools import cached_property
from math import isqrt
from typing import Final, Literal, NamedTuple

SIGHT_RADIUS2: Final = 77
ATTACK_RADIUS2: Final = 5
GATHER_RADIUS2: Final = 1

Direction = Literal["N", "E", "S", "W", "-"]
DIRECTIONS: Final[tuple[Direction, ...]] = ("N", "E", "S", "W")
"""The four that lead somewhere. The fifth, "-", stays."""

_OFFSETS = {"N": (-1, 0), "E": (0, 1), "S": (1, 0), "W": (0, -1), "-": (0, 0)}

Pair = tuple[int, int]


class Cell(NamedTuple):
    """A place on the board. A plain `(row, col)` is accepted wherever a cell is."""

    row: int
    col: int


class Grid:
    """Inside the package a cell is its index in row-major order, which is far quicker."""

    def __init__(self, rows: int, cols: int) -> None:
        self.rows = rows
        self.cols = cols
        self.size = rows * cols

    def index(self, cell: Pair) -> int:
        try:
            row, col = cell
            # `| 0` refuses a float here, where the message can still say why.
            return (row % self.rows * self.cols + col % self.cols) | 0
        except (TypeError, ValueError):
            raise TypeError(
                f"{cell!r} is not a cell. Give a (row, col) pair of whole numbers, such as one "
                "of g.ants, and a list of them where several cells are wanted."
            ) from None

    def cell(self, index: int) -> Cell:
        return Cell(*divmod(index, self.cols))

    @cached_property
    def cells(self) -> list[Cell]:
        return [Cell(row, col) for row in range(self.rows) for col in range(self.cols)]

    @cached_property
    def adjacent(self) -> list[tuple[int, int, int, int]]:
        """Each cell's neighbours, in the order of DIRECTIONS."""
        cols, size = self.cols, self.size
        return [
            (
                (start + col - cols) % size,
                start + (col + 1) % cols,
                (start + col + cols) % size,
                start + (col - 1) % cols,
            )
            for start in range(0, size, cols)
            for col in range(cols)
        ]

    def step(self, index: int, direction: Direction) -> int:
        try:
            dr, dc = _OFFSETS[direction]
        except (KeyError, TypeError):
            raise ValueError(
                f'{direction!r} is not a direction. Give "N", "E", "S", "W", or "-" to stay.'
            ) from None
        row, col = divmod(index, self.cols)
        return (row + dr) % self.rows * self.cols + (col + dc) % self.cols

    def gaps(self, a: int, b: int) -> Pair:
        """The rows and the columns between two cells, the short way round."""
        dr = abs(a // self.cols - b // self.cols)
        dc = abs(a % self.cols - b % self.cols)
        return min(dr, self.rows - dr), min(dc, self.cols - dc)

    def disc(self, centre: int, radius2: int) -> list[int]:
        rows, cols = self.rows, self.cols
        row, col = divmod(centre, cols)
        reach = min(isqrt(radius2), max(rows, cols))
        # A set, because a wide disc laps a small board.
        return sorted(
            {
                (row + dr) % rows * cols + (col + dc) % cols
                for dr in range(-reach, reach + 1)
                for dc in range(-reach, reach + 1)
                if dr * dr + dc * dc <= radius2
            }
        )


def unpack(runs: list[int]) -> bytes:
    """A byte a cell, from a view's `[value, run, value, run, …]`."""
    return b"".join(
        (b"\1" if value else b"\0") * run for value, run in zip(runs[::2], runs[1::2], strict=True)
    )

"""Generates a board's water: lakes, or walls around rooms that have doorways."""

from itertools import accumulate
from math import isqrt
from operator import sub

from ._dice import Dice
from ._grid import Grid

_CLEARING = 13
"""The squared radius of dry land around a hill."""
_CELL = 16
"""Heights are whole numbers, in sixteenths of a cell, so that no platform rounds differently."""


def flood(grid: Grid, hills: list[int], percent: int, dice: Dice) -> set[int]:
    """Put about `percent` of the board under water. The land may be left in pieces."""
    room_width = min(11 + dice.below(7), isqrt(len(grid.share)) * 5 // 8)
    walls = _distance_to_wall(grid, _room_centres(grid, hills, room_width, dice), room_width)
    doors = _noise(grid, 1, dice)
    lakes = _noise(grid, 2, dice)

    dry = {min(grid.orbit(cell)) for hill in hills for cell in grid.disc(hill, _CLEARING)}
    floodable = [cell for cell in grid.share if cell not in dry]
    wet = len(grid.share) * percent // 100
    in_lakes = wet * (15 + dice.below(30)) // 100
    by_depth = sorted(floodable, key=lambda cell: lakes[cell])
    by_wall = sorted(by_depth[in_lakes:], key=lambda cell: walls[cell] + max(0, 3 * doors[cell]))
    sunk = by_depth[:in_lakes] + by_wall[: wet - in_lakes]
    return _without_specks(grid, {other for cell in sunk for other in grid.orbit(cell)})


def _room_centres(grid: Grid, hills: list[int], width: int, dice: Dice) -> list[int]:
    """The hills, then random cells wherever there is still space for a room."""
    centres: list[int] = []
    crowded: set[int] = set()
    for cell in hills + dice.shuffled(grid.share):
        if cell in hills or cell not in crowded:
            for centre in grid.orbit(cell):
                centres.append(centre)
                crowded.update(grid.disc(centre, width * width))
    return centres


def _distance_to_wall(grid: Grid, centres: list[int], width: int) -> list[int]:
    """A wall runs where the two nearest centres are equally far."""
    reach = 2 * width
    distances = [[reach * _CELL] * 2 for _ in grid.cells]
    # By offset and not by wrapped distance, so that a room can border on itself across the edge.
    for dr in range(-reach, reach + 1):
        half = isqrt(reach * reach - dr * dr)
        line = [isqrt((dr * dr + dc * dc) * _CELL * _CELL) for dc in range(-half, half + 1)]
        for centre in centres:
            row, col = divmod(grid.offset(centre, dr, -half), grid.cols)
            start = row * grid.cols
            for along, distance in enumerate(line, col):
                distances[start + along % grid.cols].append(distance)
    return [(second - first) // 2 for first, second, *_ in map(sorted, distances)]


def _noise(grid: Grid, radius: int, dice: Dice) -> list[int]:
    """Smooth bumps of about `radius`, alike for every seat, one cell high on average."""
    field = [0] * len(grid.cells)
    for cell in grid.share:
        value = dice.below(256)
        for other in grid.orbit(cell):
            field[other] = value
    lines = [field[start : start + grid.cols] for start in grid.cells[:: grid.cols]]
    # Each pass blurs the lines and swaps rows for columns: three passes each way.
    for _ in range(6):
        blurred = [_blur(line, radius) for line in lines]
        lines = [list(line) for line in zip(*blurred, strict=True)]
    field = [value for line in lines for value in line]
    mean = sum(field) // len(field)
    spread = max(1, sum(abs(value - mean) for value in field) // len(field))
    return [(value - mean) * _CELL // spread for value in field]


def _blur(line: list[int], radius: int) -> list[int]:
    sums = [0, *accumulate(line[-radius:] + line + line[:radius])]
    return list(map(sub, sums[2 * radius + 1 :], sums))


def _without_specks(grid: Grid, water: set[int]) -> set[int]:
    return {cell for cell in water if any(other in water for other in grid.neighbours(cell))}

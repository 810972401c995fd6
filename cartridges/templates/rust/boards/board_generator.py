"""Makes boards with drawn walls, so that the same two bots do not replay one game."""

from collections.abc import Mapping
from itertools import product
from random import Random
from typing import Any

Cell = tuple[int, int]

SIDES = range(9, 16)
"""The same as `sides` in the engine's limits."""
FLOOR_PERCENT = 70
CELLS_PER_PAIR_OF_COINS = 12


def generate(
    *,
    seed: int,
    players: int,
    rows: int | None = None,
    cols: int | None = None,
    options: Mapping[str, str] | None = None,
) -> dict[str, Any]:
    """The same arguments give the same board. Raises ValueError for those that no board fits."""
    rows, cols = 11 if rows is None else rows, 11 if cols is None else cols
    if players != 2 or rows not in SIDES or cols not in SIDES:
        raise ValueError(f"Ask for 2 players, and rows and cols of {SIDES[0]} to {SIDES[-1]}.")
    if options:
        raise ValueError("These boards have no options. Leave them out.")
    floor = _draw_floor(seed, rows, cols)
    marks = [["." if (row, col) in floor else "#" for col in range(cols)] for row in range(rows)]
    return {
        "id": f"{rows}x{cols}-seed{seed}",
        "players": 2,
        "rows": rows,
        "cols": cols,
        "pairs": rows * cols // CELLS_PER_PAIR_OF_COINS,
        "terrain": ["".join(row) for row in marks],
    }


def _draw_floor(seed: int, rows: int, cols: int) -> set[Cell]:
    """Adds walls in opposite pairs, but none that would cover a start or cut off any floor."""
    # Of Random's methods, only this one gives the same numbers on every version of Python.
    draw = Random(seed).random
    cells = list(product(range(rows), range(cols)))
    floor = set(cells)
    for row, col in sorted(cells[1:-1], key=lambda _: draw()):
        rest = floor - {(row, col), (rows - 1 - row, cols - 1 - col)}
        if 100 * len(rest) >= FLOOR_PERCENT * len(cells) and _is_connected(rest):
            floor = rest
    return floor


def _is_connected(floor: set[Cell]) -> bool:
    reached, unreached = [(0, 0)], floor - {(0, 0)}
    for row, col in reached:
        neighbours = unreached & {(row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)}
        reached += neighbours
        unreached -= neighbours
    return not unreached

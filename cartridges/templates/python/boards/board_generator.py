"""Makes boards with a drawn opening, so that the same two bots do not replay one game."""

from collections.abc import Mapping
from random import Random
from typing import Any

SIDES = range(6, 11)
"""The same as `sides` in the engine's limits."""
DISCS = 8


def generate(
    *,
    seed: int,
    players: int,
    rows: int | None = None,
    cols: int | None = None,
    options: Mapping[str, str] | None = None,
) -> dict[str, Any]:
    """The same arguments give the same board. Raises ValueError for those that no board fits."""
    rows, cols = 6 if rows is None else rows, 7 if cols is None else cols
    if players != 2 or rows not in SIDES or cols not in SIDES:
        raise ValueError(f"Ask for 2 players, and rows and cols of {SIDES[0]} to {SIDES[-1]}.")
    if options:
        raise ValueError("These boards have no options. Leave them out.")
    line = 5 if min(rows, cols) >= 9 else 4
    # Of Random's methods, only this one gives the same numbers on every version of Python.
    draw = Random(seed).random
    while True:
        opening = [int(draw() * cols) for _ in range(DISCS)]
        if max(map(opening.count, opening)) <= rows and not _is_near_a_win(opening, line):
            break
    name = f"{rows}x{cols}-seed{seed}"
    return {"id": name, "players": 2, "rows": rows, "cols": cols, "line": line, "opening": opening}


def _is_near_a_win(opening: list[int], line: int) -> bool:
    """Whether a seat has all the discs of a line, or all but one."""
    seats = {(col, opening[:turn].count(col)): turn % 2 for turn, col in enumerate(opening)}
    return any(
        sum(seats.get((x + across * n, y + up * n)) == seat for n in range(line)) >= line - 1
        for (x, y), seat in seats.items()
        for across, up in ((1, 0), (0, 1), (1, 1), (1, -1))
    )

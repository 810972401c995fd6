"""Generates a symmetric Skirmish board from a seed."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any

from ._layout import Layout
from ._shapes import CELL, Point

_LEAST_SIDE = {2: 64, 3: 88, 4: 88}
_USUAL_SIDE = {2: 72, 3: 96, 4: 104}
_MOST_SIDE = 128
_MOST_EXPANSIONS = 3


def generate(
    *,
    seed: int,
    players: int,
    rows: int | None = None,
    cols: int | None = None,
    options: Mapping[str, str] = MappingProxyType({}),
) -> dict[str, Any]:
    """Make a board that is the same for every seat. The same arguments give the same board.

    The one option is `expansions`, for each seat. Raises ValueError, with the remedy, for
    arguments that no board fits.
    """
    if seed < 0:
        raise ValueError(f"The seed is {seed}. Give one of 0 or more.")
    rows, cols = _sides(players, rows, cols)
    layout = Layout(seed, players, rows, cols, _expansions(options))

    def placed(point: Point, *, on_corner: bool = False) -> list[dict[str, int]]:
        # Turning by a third leaves a point off the grid. It goes to the nearest place on it.
        images = point.orbit(players)
        if on_corner:
            return [each.plus(Point(CELL // 2, CELL // 2)).on_corner()._asdict() for each in images]
        return [each.on_cell()._asdict() for each in images]

    return {
        "id": f"{rows}x{cols}-{players}p-seed{seed}",
        "players": players,
        "rows": rows,
        "cols": cols,
        "terrain": _terrain(layout, players, rows, cols),
        "starts": placed(layout.start, on_corner=True),
        "mines": [{**at, "gold": site.gold} for site in layout.sites for at in placed(site.mine)],
        "camps": [
            {**at, "creeps": list(site.creeps)}
            for site in layout.sites
            if site.camp
            for at in placed(site.camp)
        ],
    }


def _sides(players: int, rows: int | None, cols: int | None) -> tuple[int, int]:
    if players not in _USUAL_SIDE:
        raise ValueError(f"Skirmish has 2 to 4 seats, not {players}. Change --players.")
    if rows is None:
        rows = _USUAL_SIDE[players] if cols is None else cols
    if cols is None:
        cols = rows
    least = _LEAST_SIDE[players]
    if any(side % 2 or not least <= side <= _MOST_SIDE for side in (rows, cols)):
        raise ValueError(
            f"For {players} seats, --rows and --cols must be even, from {least} to {_MOST_SIDE}."
        )
    if players > 2 and rows != cols:
        raise ValueError(f"A board for {players} seats is square. Make --rows and --cols equal.")
    return rows, cols


def _expansions(options: Mapping[str, str]) -> int:
    given = {name.strip().lower(): value.strip() for name, value in options.items()}
    wanted = given.pop("expansions", "1")
    if given:
        raise ValueError(f"There is no option {next(iter(given))!r}. The only one is expansions.")
    if wanted not in map(str, range(_MOST_EXPANSIONS + 1)):
        raise ValueError(f"expansions must be from 0 to {_MOST_EXPANSIONS}, not {wanted!r}.")
    return int(wanted)


def _terrain(layout: Layout, players: int, rows: int, cols: int) -> list[str]:
    letters = {
        cell: letter
        for stroke, letter in layout.obstacles
        for image in stroke.orbit(players)
        for cell in image.cells()
    }

    def along(cells: int) -> range:
        return range((1 - cells) * CELL // 2, cells * CELL // 2, CELL)

    def letter(cell: Point) -> str:
        return letters.get(cell, ".") if layout.margin(cell) > 0 else "#"

    return ["".join(letter(Point(x, y)) for x in along(cols)) for y in along(rows)]

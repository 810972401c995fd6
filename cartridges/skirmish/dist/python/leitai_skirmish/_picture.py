"""Draws the seats' arrays together as one RGB image, with NumPy alone."""

from collections.abc import Iterator
from math import cos, pi, sin
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._columns import COLUMNS, PLANES, ROLES
from ._numbers import RULES, UNITS
from ._sighting import MAP_SIDE

_SIDE = 512
_Colour = tuple[int, int, int]
_SEATS = (86, 180, 233), (230, 159, 0), (204, 121, 167), (240, 228, 66)
"""The viewer's colours."""
_LAND, _BARRED, _EDGE = (78, 112, 70), (28, 42, 38), (15, 15, 20)
_MINE, _GOLD, _CREEP, _STRANGER = (70, 60, 50), (255, 215, 40), (200, 60, 50), (160, 160, 160)

_CELLS = {stats.role: stats.size for stats in UNITS.values()}
_RADII = {"worker": 3, "melee": 5, "ranged": 5, "hero": 7}
"""In pixels, so that units show on a board of any size."""


def draw(arrays: dict[str, NDArray[Any]], cells: int) -> NDArray[np.uint8]:
    """`arrays` are stacked by seat. `cells` is the length of the board's longer side."""
    canvas = _Canvas(_ground(arrays["map"][:, PLANES.index("land")]), _SIDE / cells)
    for _, mine in _rows(arrays, "mines"):
        canvas.shape(mine, RULES.mine_size * canvas.cell / 2, _MINE, is_square=True)
        canvas.shape(mine, canvas.cell * 0.8, _GOLD, is_square=False)
    # These are drawn over by their owners, if those have arrays.
    for _, target in _rows(arrays, "targets"):
        if target["in_sight"]:
            canvas.thing(target, _CREEP if target["creep"] else _STRANGER)
    for seat, unit in sorted(_rows(arrays, "units"), key=lambda each: _role(each[1]) in _RADII):
        canvas.thing(unit, _SEATS[seat])
    return canvas.image


class _Canvas:
    def __init__(self, image: NDArray[np.uint8], cell: float) -> None:
        self.image = image
        self.cell = cell
        """The side of a cell, in pixels."""

    def thing(self, row: dict[str, float], colour: _Colour) -> None:
        """A building is a square and a unit a disc. A dot marks what shoots."""
        role = _role(row)
        radius = _RADII.get(role) or _CELLS[role] * self.cell / 2
        self.shape(row, radius, colour, is_square=role not in _RADII)
        if row["unfinished"]:
            self.shape(row, radius / 2, _LAND, is_square=True)
        elif role in ("ranged", "tower"):
            self.shape(row, 1, _EDGE, is_square=False)

    def shape(
        self, row: dict[str, float], radius: float, colour: _Colour, *, is_square: bool
    ) -> None:
        x, y = (round((row[axis] + 1) * _SIDE / 2) for axis in "xy")
        near = int(radius) + 2
        box = tuple(slice(*np.clip([at - near, at + near + 1], 0, _SIDE)) for at in (y, x))
        rows, cols = np.ogrid[box]
        down, across = abs(rows - y), abs(cols - x)
        far = np.maximum(down, across) if is_square else np.hypot(down, across)
        self.image[box][far <= radius + 1] = _EDGE
        self.image[box][far <= radius] = colour


def _rows(arrays: dict[str, NDArray[Any]], table: str) -> Iterator[tuple[int, dict[str, float]]]:
    """Yield each seat's rows that are present, by column, with their places as seat 0 has them."""
    for seat, rows in enumerate(arrays[table]):
        for values in rows[rows[:, 0] > 0].tolist():
            row = dict(zip(COLUMNS[table], values, strict=True))
            row["x"], row["y"] = _turned(row["x"], row["y"], seat / len(arrays[table]))
            yield seat, row


def _role(row: dict[str, float]) -> str:
    """A creep has none, and is drawn as a fighter."""
    return next((role for role in ROLES if row[role]), "melee")


def _ground(lands: NDArray[Any]) -> NDArray[np.uint8]:
    """Enlarge the land of the first seat that has had a view, blending between its squares."""
    seat = int(lands.any(axis=(1, 2)).argmax())
    line = (np.arange(_SIDE) + 0.5) * 2 / _SIDE - 1
    x, y = _turned(line, line[:, None], -seat / len(lands))
    land = np.pad(lands[seat], (1, 2))
    (row, down), (col, across) = (
        np.divmod(np.clip((along + 1) * MAP_SIDE / 2 + 0.5, 0, MAP_SIDE + 1), 1) for along in (y, x)
    )
    row, col = row.astype(int), col.astype(int)
    upper = land[row, col] * (1 - across) + land[row, col + 1] * across
    lower = land[row + 1, col] * (1 - across) + land[row + 1, col + 1] * across
    is_land = upper * (1 - down) + lower * down >= 0.5
    return np.where(is_land[..., None], _LAND, _BARRED).astype(np.uint8)


def _turned(x: Any, y: Any, turns: float) -> tuple[Any, Any]:
    cosine, sine = cos(2 * pi * turns), sin(2 * pi * turns)
    return x * cosine - y * sine, x * sine + y * cosine

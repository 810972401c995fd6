"""Validates the board generator's arguments, and fills in their defaults."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import islice, product
from math import isqrt

from ._grid import SIGHT, symmetric_grids

_PLAYERS = range(2, 11)
_SIDES = range(8, 257)
_OPTIONS = {"hills": range(1, 5), "water": range(41)}
_DEFAULTS = {"hills": 1, "water": 20}


@dataclass(frozen=True, kw_only=True)
class Recipe:
    seed: int
    players: int
    rows: int
    cols: int
    hills: int
    """For each seat."""
    water: int
    """In percent of the cells."""

    @property
    def board_id(self) -> str:
        """Names all that the board depends on, so that two boards never share an id."""
        options = {"hills": self.hills, "water": self.water}
        changed = [f"{key}{value}" for key, value in options.items() if value != _DEFAULTS[key]]
        parts = [f"{self.rows}x{self.cols}", f"{self.players}p", *changed, f"seed{self.seed}"]
        return "-".join(parts)


def parse_recipe(
    seed: int, players: int, rows: int | None, cols: int | None, options: Mapping[str, str]
) -> Recipe:
    if type(seed) is not int or seed < 0:
        raise ValueError(f"The seed is {seed!r}. Give a whole number, 0 or more.")
    _check("players", players, _PLAYERS)
    chosen = _DEFAULTS | {key: _option(key, text) for key, text in options.items()}
    side = _default_side(players, chosen["hills"])
    rows = side if rows is None else _check("rows", rows, _SIDES)
    cols = side if cols is None else _check("cols", cols, _SIDES)
    _check_shape(rows, cols, players)
    return Recipe(seed=seed, players=players, rows=rows, cols=cols, **chosen)


def _check(name: str, value: object, allowed: range) -> int:
    if type(value) is not int or value not in allowed:
        raise ValueError(
            f"A board cannot have {name}={value!r}. "
            f"Give a whole number from {allowed[0]} to {allowed[-1]}."
        )
    return value


def _option(key: str, text: str) -> int:
    if key not in _OPTIONS:
        raise ValueError(
            f"Ants boards have no option {key!r}. "
            "Use hills (for each seat) or water (percent of the cells)."
        )
    return _check(key, int(text) if str(text).isdecimal() else text, _OPTIONS[key])


def _default_side(players: int, hills: int) -> int:
    """A square whose side is a multiple of the seat count always has a shift."""
    cells_a_seat = 600 * (1 + hills)
    return (isqrt(cells_a_seat * players) + players // 2) // players * players


def _check_shape(rows: int, cols: int, players: int) -> None:
    if _has_room(rows, cols, players):
        return
    if symmetric_grids(rows, cols, players):
        cause = f"would put the hills of {players} seats in sight of each other"
    else:
        cause = (
            f"cannot be shared equally among {players} seats: "
            f"no shift of it comes home in exactly {players} steps"
        )
    nearby = ", ".join(f"{r}×{c}" for r, c in _nearest_shapes(rows, cols, players))
    raise ValueError(f"A {rows}×{cols} board {cause}. Try one of {nearby} (rows×cols).")


def _has_room(rows: int, cols: int, players: int) -> bool:
    return any(grid.spacing > SIGHT for grid in symmetric_grids(rows, cols, players))


def _nearest_shapes(rows: int, cols: int, players: int) -> list[tuple[int, int]]:
    """The three that fit. The search widens by steps, since sorting every shape is slow."""
    reach = 4
    while True:
        near = ([n for n in _SIDES if abs(n - side) <= reach] for side in (rows, cols))
        shapes = sorted(((r - rows) ** 2 + (c - cols) ** 2, r, c) for r, c in product(*near))
        fitting = ((r, c) for far, r, c in shapes if far <= reach**2 and _has_room(r, c, players))
        if len(nearest := list(islice(fitting, 3))) == 3:
            return nearest
        reach *= 2

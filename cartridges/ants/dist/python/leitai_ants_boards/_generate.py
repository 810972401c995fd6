"""From a seed to a board."""

from collections.abc import Mapping
from itertools import groupby
from types import MappingProxyType
from typing import Any

from ._dice import Dice
from ._food import scatter_food
from ._grid import Grid
from ._hills import choose_grid, place_hills
from ._passages import join_land
from ._recipe import parse_recipe
from ._terrain import flood


def generate(
    *,
    seed: int,
    players: int,
    rows: int | None = None,
    cols: int | None = None,
    options: Mapping[str, str] = MappingProxyType({}),
) -> dict[str, Any]:
    """Make a board that is the same for every seat. The same arguments give the same board.

    The options are `hills` (for each seat) and `water` (roughly, in percent of the cells).
    Raises ValueError, with the remedy, for arguments that no board fits.
    """
    recipe = parse_recipe(seed, players, rows, cols, options)
    dice = Dice(seed)
    grid = choose_grid(recipe, dice)
    hills = place_hills(grid, recipe.hills, dice)
    water = join_land(grid, flood(grid, hills, recipe.water, dice), hills[0])
    food = scatter_food(grid, water, hills, dice)
    return {
        "id": recipe.board_id,
        "players": players,
        "rows": grid.rows,
        "cols": grid.cols,
        "symmetry": {"dr": grid.dr, "dc": grid.dc},
        "water": _runs(grid, water),
        "hills": [list(divmod(cell, grid.cols)) for hill in hills for cell in grid.orbit(hill)],
        "food": [list(divmod(cell, grid.cols)) for cell in food],
        "food_target": len(food),
    }


def _runs(grid: Grid, water: set[int]) -> list[int]:
    runs = []
    for wet, run in groupby(cell in water for cell in grid.cells):
        runs += [int(wet), len(list(run))]
    return runs

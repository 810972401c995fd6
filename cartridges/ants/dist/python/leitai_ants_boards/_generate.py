"""Generates a symmetric Ants board from a seed."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any

from ._board import board_file
from ._dice import Dice
from ._food import scatter_food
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
    return board_file(recipe.board_id, grid, water, hills, food)

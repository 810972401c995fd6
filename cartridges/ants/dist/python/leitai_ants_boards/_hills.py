"""Chooses a generated board's symmetry, and places each seat's hills."""

from ._dice import Dice
from ._grid import SIGHT, Grid, symmetric_grids
from ._recipe import Recipe

_OWN_SPACING = 25
_SITES_TRIED = 1500


def choose_grid(recipe: Recipe, dice: Dice) -> Grid:
    grids = symmetric_grids(recipe.rows, recipe.cols, recipe.players)
    roomy = {grid: grid.spacing for grid in grids if grid.spacing > SIGHT}
    widest = max(roomy.values())
    return dice.pick([grid for grid, spacing in roomy.items() if _near_best(spacing, widest)])


def place_hills(grid: Grid, count: int, dice: Dice) -> list[int]:
    """Seat 0's hills. The other seats' are their counterparts."""
    hills = [dice.pick(grid.cells)]
    while len(hills) < count:
        hills.append(_next_hill(grid, hills, dice))
    return hills


def _next_hill(grid: Grid, own: list[int], dice: Dice) -> int:
    enemies = [other for hill in own for other in grid.orbit(hill)[1:]]
    room = {}
    for cell in dice.shuffled(grid.cells)[:_SITES_TRIED]:
        to_enemy = min(grid.distance2(cell, hill) for hill in enemies)
        to_own = min(grid.distance2(cell, hill) for hill in own)
        if to_enemy > SIGHT and to_own >= _OWN_SPACING:
            # A seat's hills may stand closer to each other than to an enemy's.
            room[cell] = min(to_enemy, 3 * to_own)
    if not room:
        raise ValueError(
            f"A {grid.rows}×{grid.cols} board for {grid.players} seats ran out of places out of "
            f"enemy sight at hill {len(own) + 1} of each seat. Ask for fewer hills or longer sides."
        )
    widest = max(room.values())
    return dice.pick([cell for cell, spacing in room.items() if _near_best(spacing, widest)])


def _near_best(spacing: int, widest: int) -> bool:
    """Leaves the seed a choice, at little cost in distance."""
    return 5 * spacing >= 4 * widest

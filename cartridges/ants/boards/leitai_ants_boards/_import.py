"""Converts a map of the 2011 AI Challenge to an Ants board."""

from collections.abc import Callable
from itertools import product
from typing import Any

from ._board import board_file
from ._classic_map import ClassicMap, read_map
from ._dice import Dice
from ._food import scatter_food
from ._grid import Grid, symmetric_grids


def import_map(text: str, name: str) -> dict[str, Any]:
    """The same map always gives the same board. Raises ValueError, with the remedy."""
    classic = read_map(text)
    grids = symmetric_grids(classic.rows, classic.cols, classic.players)
    grid = next((each for each in grids if _fits(classic, each)), None)
    if grid is None:
        raise ValueError(f"{_why_unfit(classic)}. Use a map that one shift carries round the seats")
    hills = [cell for cell, owner in classic.hills.items() if owner == 0]
    land = grid.walk(hills[0], classic.water).keys()
    if cut_off := classic.hills.keys() - land:
        cell = list(divmod(min(cut_off), grid.cols))
        raise ValueError(f"the hill at {cell} cannot be walked to from the others. Join them")
    # Food would pile up on land that no ant can reach.
    water = set(grid.cells) - land
    food = {other for cell in classic.food & land for other in grid.orbit(cell)}
    food.update(scatter_food(grid, water, hills, Dice(0)))
    return board_file(name, grid, water, hills, sorted(food))


def _fits(classic: ClassicMap, grid: Grid) -> bool:
    def shift(cell: int) -> int:
        return grid.offset(cell, grid.dr, grid.dc)

    hill = min(classic.hills)
    owners = {classic.hills.get(cell) for cell in grid.orbit(hill)}
    return len(owners) == grid.players and _is_kept(classic, shift)


def _is_kept(classic: ClassicMap, move: Callable[[int], int]) -> bool:
    """Whether water goes to water, and all of each seat's hills to those of one seat."""
    heirs = {(owner, classic.hills.get(move(cell))) for cell, owner in classic.hills.items()}
    if len(heirs) != classic.players or any(heir is None for _, heir in heirs):
        return False
    return all(move(cell) in classic.water for cell in classic.water)


def _why_unfit(classic: ClassicMap) -> str:
    first = min(classic.hills)
    rivals = [cell for cell, owner in classic.hills.items() if owner != classic.hills[first]]
    swaps = (False, True) if classic.rows == classic.cols else (False,)
    turns = {
        (swap, down, right)
        for swap, down, right, rival in product(swaps, (1, -1), (1, -1), rivals)
        if _is_kept(classic, _motion(classic, first, rival, swap, down, right))
    }
    if turns - {(False, 1, 1)}:
        return "it is symmetric only by mirror or rotation"
    if turns:
        return "it takes more than one shift to bring every seat to every other"
    return "it is not symmetric: its water or hills differ from seat to seat"


def _motion(
    classic: ClassicMap, start: int, end: int, swap: bool, down: int, right: int
) -> Callable[[int], int]:
    """Turns or mirrors the map about `start`, and then carries that cell to `end`."""
    rows, cols = classic.rows, classic.cols

    def move(cell: int) -> int:
        dr, dc = cell // cols - start // cols, cell % cols - start % cols
        dr, dc = (dc, dr) if swap else (dr, dc)
        return (end // cols + dr * down) % rows * cols + (end % cols + dc * right) % cols

    return move

"""Has a game's generator make a board of a random size, among those that the game allows."""

from collections.abc import Callable
from random import Random
from typing import Any

from leitai_core.game.manifests import BoardLimits

_TRIES = 50
_SEEDS = 10**9


def draw_board(
    generate: Callable[..., Any], limits: BoardLimits, players: int, dice: Random
) -> Any:
    """Raises the generator's `ValueError` if it refuses even its own choice of size."""
    seed = dice.randrange(_SEEDS)
    for attempt in range(_TRIES if limits.sides else 0):
        rows, cols = _side(limits, dice), _side(limits, dice)
        # Some games have only square boards, or have them only for some numbers of seats.
        if attempt >= _TRIES // 2:
            cols = rows
        if rows * cols <= (limits.cells_max or rows * cols):
            try:
                return generate(seed=seed, players=players, rows=rows, cols=cols, options={})
            except ValueError:
                continue
    return generate(seed=seed, players=players, rows=None, cols=None, options={})


def _side(limits: BoardLimits, dice: Random) -> int:
    """Shorter sides are likelier, since a large board takes longer and says no more."""
    assert limits.sides is not None
    return min(dice.randint(*limits.sides), dice.randint(*limits.sides))

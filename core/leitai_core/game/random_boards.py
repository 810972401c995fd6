"""Generates a board of a random size, within the sizes that the game allows."""

from collections.abc import Callable
from random import Random
from typing import Any

from leitai_core.game.manifests import BoardLimits

_TRIES = 50
_SEEDS = 10**9


def draw_board(generate: Callable[..., Any], limits: BoardLimits, players: int, rng: Random) -> Any:
    """Try random sizes, and then the generator's default, whose `ValueError` is raised."""
    seed = rng.randrange(_SEEDS)
    for attempt in range(_TRIES if limits.sides else 0):
        rows, cols = _side(limits, rng), _side(limits, rng)
        # Some games have only square boards, or have them only for some numbers of seats.
        if attempt >= _TRIES // 2:
            cols = rows
        if rows * cols <= (limits.cells_max or rows * cols):
            try:
                return generate(seed=seed, players=players, rows=rows, cols=cols, options={})
            except ValueError:
                continue
    return generate(seed=seed, players=players, rows=None, cols=None, options={})


def _side(limits: BoardLimits, rng: Random) -> int:
    """Favour shorter sides: a game on a large board takes longer, and is no better evidence."""
    assert limits.sides is not None
    return min(rng.randint(*limits.sides), rng.randint(*limits.sides))

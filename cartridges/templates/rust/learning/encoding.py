"""Turns views into arrays and choices into actions, for the learning environments."""

import json
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from gymnasium.spaces import Box
from numpy.typing import NDArray

MOVES = ("N", "E", "S", "W", "-")


class Encoding:
    def __init__(self, *, players: int, rows: int, cols: int) -> None:
        self._shape = 4, rows, cols

    def spaces(self) -> dict[str, Box]:
        """Planes for the miner, its rival, coins and walls. A choice is one of `MOVES`."""
        return {
            "observation": Box(0, 1, self._shape, np.int8),
            "action_mask": Box(0, 1, (len(MOVES),), np.int8),
        }

    def encode(
        self, views: Sequence[bytes], memories: object
    ) -> tuple[dict[str, NDArray[np.int8]], Callable[[NDArray[Any]], list[Any]]]:
        planes = np.zeros((len(views), *self._shape), np.int8)
        for of_view, view in zip(planes, map(json.loads, views), strict=True):
            rival = [view["rival"]] if view["rival"] else []
            for plane, cells in enumerate(([view["at"]], rival, view["coins"], view["walls"])):
                for row, col in cells:
                    of_view[plane, row, col] = 1
        arrays = {"observation": planes, "action_mask": np.ones((len(views), len(MOVES)), np.int8)}
        return arrays, lambda choices: [MOVES[choice] for choice in choices]

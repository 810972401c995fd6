"""Turns views into arrays and choices into actions, for the learning environments."""

import json
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from gymnasium.spaces import Box
from numpy.typing import NDArray


class Encoding:
    def __init__(self, *, players: int, rows: int, cols: int) -> None:
        self._rows, self._cols = rows, cols

    def spaces(self) -> dict[str, Box]:
        """A plane for the seat's discs and one for its rival's. A choice is a column."""
        return {
            "observation": Box(0, 1, (2, self._rows, self._cols), np.int8),
            "action_mask": Box(0, 1, (self._cols,), np.int8),
        }

    def encode(
        self, views: Sequence[bytes], memories: object
    ) -> tuple[dict[str, NDArray[np.int8]], Callable[[NDArray[Any]], list[Any]]]:
        planes = np.zeros((len(views), 2, self._rows, self._cols), np.int8)
        masks = np.zeros((len(views), self._cols), np.int8)
        for plane, mask, view in zip(planes, masks, map(json.loads, views), strict=True):
            for col, discs in enumerate(view["columns"]):
                for height, owner in enumerate(discs):
                    plane[owner, height, col] = 1
            mask[view["legal"]] = 1
        return {"observation": planes, "action_mask": masks}, lambda choices: choices.tolist()

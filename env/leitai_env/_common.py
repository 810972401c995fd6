"""What every kind of environment offers besides stepping: copies, a global state and pictures."""

import copy
from typing import Any, Self

import numpy as np
from gymnasium import spaces
from gymnasium.utils import EzPickle
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from leitai_env._batch import Batch
from leitai_env._options import MASK, bad_option
from leitai_env._setup import Setup

_FRAMES_PER_SECOND = 10


class Copyable(EzPickle):
    """A pickle has only the options. A deep copy has the episodes too, and shares the opponents."""

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        other = memo[id(self)] = object.__new__(type(self))
        for name, value in vars(self).items():
            is_shared = name.startswith("_ezpickle") or name == "spec"
            vars(other)[name] = value if is_shared else copy.deepcopy(value, memo)
        return other


def metadata(setup: Setup) -> dict[str, Any]:
    return {
        "name": f"leitai_{setup.game.name}",
        "render_modes": setup.render_modes,
        "render_fps": _FRAMES_PER_SECOND,
    }


def seen_space(setup: Setup) -> spaces.Dict:
    """Return a new space of one view, without its mask."""
    return spaces.Dict(
        {name: copy.deepcopy(it) for name, it in setup.space.items() if name != MASK}
    )


def state_space(setup: Setup) -> spaces.Space[Any]:
    """Return the space of one match's state: for each seat, its one array, or else all in a row."""
    seen = seen_space(setup)
    [of_seat] = seen.values() if len(seen) == 1 else [spaces.flatten_space(seen)]
    return batch_space(of_seat, setup.seats)


def states(batch: Batch) -> NDArray[Any]:
    """Return each match's state, which joins the latest views of all its seats, bots' too."""
    arrays = [array for name, array in batch.latest().items() if name != MASK]
    if len(arrays) == 1:
        return arrays[0]
    return np.concatenate([array.reshape(*array.shape[:2], -1) for array in arrays], axis=2)


def picture(batch: Batch, match: int) -> NDArray[np.uint8]:
    if batch.setup.render_mode is None:
        raise bad_option("To render, make the environment with render_mode='rgb_array'.")
    return batch.picture(match)

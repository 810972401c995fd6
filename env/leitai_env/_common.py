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
_PIXELS = 480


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
        "render_modes": ["rgb_array"],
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
    encoding, arrays, seat = batch.scene(match)
    if draw := getattr(encoding, "picture", None):
        return np.asarray(draw(arrays, seat=seat))
    return _planes_in_grey(next(array for name, array in arrays.items() if name != MASK))


def _planes_in_grey(by_seat: NDArray[Any]) -> NDArray[np.uint8]:
    """Stand in for a game's own picture, with a row of the array's planes for each seat."""
    planes = by_seat.reshape(len(by_seat), -1, *np.atleast_2d(by_seat[0]).shape[-2:]).astype(float)
    shades = (planes - planes.min()) / (np.ptp(planes) or 1) * 255
    framed = np.pad(shades, [(0, 0), (0, 0), (1, 1), (1, 1)], constant_values=96)
    sheet = np.block([list(row) for row in framed]).astype(np.uint8)
    side = max(1, _PIXELS // max(sheet.shape))
    return np.kron(sheet[..., None], np.ones((side, side, 3), np.uint8))

"""The action spaces: one choice or an array of them, which an `action_mask` can narrow."""

import math
from typing import Any

import numpy as np
from gymnasium.spaces import Discrete, MultiDiscrete, Space
from numpy.typing import NDArray

from leitai_core.errors import LeitaiError


class Choices(MultiDiscrete[np.int64]):
    """Takes a mask as one array, where `MultiDiscrete` wants a tuple with one for each choice."""

    def __init__(self, mask_shape: tuple[int, ...], axis: int) -> None:
        self._mask_shape, self._axis = mask_shape, axis
        super().__init__(np.full(mask_shape[:axis] + mask_shape[axis + 1 :], mask_shape[axis]))

    def sample(self, mask: Any = None, probability: Any = None) -> NDArray[np.int64]:
        if not isinstance(mask, np.ndarray) or probability is not None:
            return np.asarray(super().sample(mask, probability))
        if mask.shape != self._mask_shape:
            raise bad_action(f"Give a mask of shape {self._mask_shape}, not {mask.shape}.")
        allowed = mask != 0
        if self._axis == mask.ndim - 1:
            return self._sample_rows(allowed)
        # Most places have one choice, so draw only for the others, and count in small integers.
        layers = np.moveaxis(allowed.view(np.uint8), self._axis, 0)
        counts = layers.sum(0, np.min_scalar_type(len(layers)))
        to_skip, passed, chosen = np.zeros((3, *self.shape), counts.dtype)
        free = np.flatnonzero(counts > 1)
        to_skip.flat[free] = self.np_random.integers(counts.flat[free])
        for layer in layers[:-1]:
            passed += layer
            chosen += (passed <= to_skip).view(np.uint8)
        return np.asarray(chosen, np.int64)

    def _sample_rows(self, allowed: NDArray[np.bool_]) -> NDArray[np.int64]:
        """Each row is one choice among thousands, few of which are allowed."""
        rows, choices = np.divmod(np.flatnonzero(allowed), allowed.shape[1])
        counts = np.bincount(rows, minlength=len(allowed))
        drawn = counts.cumsum() - counts + self.np_random.integers(counts.clip(min=1))
        return np.where(counts, np.append(choices, 0)[drawn], 0).astype(np.int64)


class FlatChoices(Choices):
    """An array of choices, flattened. It takes the mask in the array's own shape."""

    def __init__(self, mask_shape: tuple[int, ...]) -> None:
        super().__init__((mask_shape[0], math.prod(mask_shape[1:])), 0)

    def sample(self, mask: Any = None, probability: Any = None) -> NDArray[np.int64]:
        is_array = isinstance(mask, np.ndarray)
        return super().sample(mask.reshape(len(mask), -1) if is_array else mask, probability)


class Choice(Discrete[np.int64]):
    """Takes a mask of any type, as `Choices` does, where `Discrete` wants int8."""

    def sample(self, mask: Any = None, probability: Any = None) -> np.int64:
        return super().sample(None if mask is None else (mask != 0).astype(np.int8), probability)


def action_space(mask_shape: tuple[int, ...]) -> Space[Any]:
    """Return the space of one agent's action, given the shape of its mask."""
    return Choice(mask_shape[0]) if len(mask_shape) == 1 else Choices(mask_shape, 0)


def read_action(agent: str, given: object, mask_shape: tuple[int, ...]) -> NDArray[Any]:
    what = f"The action of {agent}"
    choices = read_choices(given, mask_shape[1:], what)
    check_range(choices, mask_shape[0], what)
    return choices


def read_choices(given: object, shape: tuple[int, ...], what: str) -> NDArray[Any]:
    try:
        choices = np.asarray(given)
    except (ValueError, TypeError, RuntimeError) as error:
        raise bad_action(f"{what} must be an array of shape {shape}: {error}") from None
    if choices.shape != shape or choices.dtype.kind not in "iu":
        raise bad_action(
            f"{what} must be integers of shape {shape}, not {choices.dtype} of {choices.shape}."
        )
    return choices


def check_range(choices: NDArray[Any], count: int, what: str) -> None:
    # Read as unsigned, a negative number is huge, so one pass finds both kinds of mistake.
    kind = choices.dtype
    most = int(choices.view(kind.str.replace("i", "u")).max())
    if most >= count or (kind.kind == "i" and most >> (8 * kind.itemsize - 1)):
        raise bad_action(
            f"{what} must hold choices from 0 to {count - 1}, "
            f"not from {choices.min()} to {choices.max()}."
        )


def bad_action(message: str) -> LeitaiError:
    return LeitaiError("BAD_ACTION", message)

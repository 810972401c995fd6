"""Turns a model's policy head into an action, as the cartridge's `policy` says."""

from collections.abc import Sequence
from typing import Any

import msgspec
import numpy as np

from leitai_core.errors import Blame, LeitaiError
from leitai_core.game.manifests import Policy
from leitai_core.models.faults import ModelError
from leitai_core.models.tensors import Array, format_shape


def cells_of(policy: Policy, view: Any) -> Array:
    """Return the row and column of each cell for which the model must choose."""
    try:
        cells = np.array(msgspec.convert(view[policy.cells], list[tuple[int, int]]), np.int64)
        if (cells >= 0).all():
            return cells.reshape(-1, 2)
    except (LookupError, TypeError, ValueError, OverflowError):
        pass
    message = f"A view has no list of [row, column] under {policy.cells!r}. Mend `policy.cells`."
    raise LeitaiError("BAD_POLICY", message, Blame.CARTRIDGE)


def check_head(policy: Policy, shape: Sequence[int | str]) -> None:
    """Check the head's shape against the policy. A named dimension may be any size."""
    count = len(policy.channels)
    sizes = (
        [(shape[0], 1), (shape[1], count)] if len(shape) == 4 else [(it, count) for it in shape[1:]]
    )
    if len(shape) not in (2, 4) or any(isinstance(it, int) and it != size for it, size in sizes):
        raise _wrong(shape, f"this game reads [1, {count}, H, W] or [N, {count}]")


def choose(policy: Policy, head: Array, cells: Array) -> list[str | int]:
    check_head(policy, head.shape)
    if head.ndim == 2:
        if len(head) != len(cells):
            raise _wrong(head.shape, f"`{policy.cells}` lists {len(cells):,}")
        scores = head
    elif (outside := cells[(cells >= head.shape[2:]).any(axis=1)]).size:
        raise _wrong(head.shape, f"`{policy.cells}` has the cell {outside[0].tolist()}")
    else:
        scores = head[0][:, cells[:, 0], cells[:, 1]].T
    if (nans := cells[np.isnan(scores).any(axis=1)]).size:
        raise ModelError("MODEL_NAN", f"The head has NaN for the cell {nans[0].tolist()}")
    return [policy.channels[best] for best in scores.argmax(axis=1).tolist()]


def _wrong(shape: Sequence[int | str], why: str) -> ModelError:
    return ModelError("MODEL_WRONG_SHAPE", f"The head is {format_shape(shape)}, and {why}")

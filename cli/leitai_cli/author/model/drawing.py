"""Draws a tensor as text."""

import numpy as np

from leitai_core.models.tensors import Array, format_shape

MAX_SIDE = 64
MAX_PLANES = 32
_MAX_LISTED = 200
_NARROW = 8
_SHADES = "123456789"
_GAP = "   "


def draw_tensor(array: Array, width: int) -> list[str]:
    """Draw each plane (the last two axes) as a grid, side by side within `width` columns."""
    if not array.size:
        return ["It is empty."]
    summary = f"Its values are from {float(array.min()):g} to {float(array.max()):g}, and "
    summary += f"{np.count_nonzero(array):,} of {array.size:,} are not 0."
    if array.ndim < 2 or array.shape[-1] <= _NARROW:
        listed = np.array2string(array, width, precision=4, threshold=_MAX_LISTED)
        return [summary, *listed.splitlines()]
    rows, cols = array.shape[-2:]
    if max(rows, cols) > MAX_SIDE or array.size > MAX_PLANES * rows * cols:
        return [f"{summary} It is too large to draw."]
    blocks = [_plane(index, array[index]) for index in np.ndindex(array.shape[:-2])]
    wide = max(len(line) for block in blocks for line in block)
    abreast = max(1, (width + len(_GAP)) // (wide + len(_GAP)))
    lines = [summary]
    for first in range(0, len(blocks), abreast):
        across = zip(*blocks[first : first + abreast], strict=True)
        lines += ["", *(_GAP.join(it.ljust(wide) for it in each).rstrip() for each in across)]
    return lines


def _plane(index: tuple[int, ...], plane: Array) -> list[str]:
    """Draw 0 as a dot, and other values as `#`, as their own digit, or scaled from 1 to 9."""
    values, title = plane.astype(np.float64), format_shape(index) if index else ""
    is_number = np.isfinite(values)
    if np.isin(values, (0, 1)).all():
        marks = np.full(values.shape, "#")
    elif np.isin(values, range(10)).all():
        marks = values.astype(int).astype(str)
    else:
        drawn = values[is_number & (values != 0)]
        low, high = (drawn.min(), drawn.max()) if drawn.size else (0, 0)
        title += f" 1={low:.3g} 9={high:.3g}"
        steps = np.interp(np.nan_to_num(values), (low, high), (0, len(_SHADES) - 1))
        marks = np.array(list(_SHADES))[steps.round().astype(int)]
    marks = np.where(values == 0, ".", np.where(is_number, marks, "?"))
    return [title.strip(), *("".join(row) for row in marks)]

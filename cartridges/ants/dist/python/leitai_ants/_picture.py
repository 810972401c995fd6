"""Draws the planes of an Ants match as an image, for a learning environment's `render`."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

_PIXELS = 480
_FOG, _LAND, _WATER, _FOOD = (24, 22, 20), (74, 62, 46), (28, 58, 104), (235, 235, 200)
_SEATS = "56b4e9 e69f00 cc79a7 f0e442 00b888 ffffff e8590c 3b7dd8 a0a0a0 b39dff"
"""The viewer's colours."""


def draw(planes: dict[str, NDArray[np.bool_]]) -> NDArray[np.uint8]:
    """Each plane is by seat, row and column. Ants are discs, hills frames, and food diamonds."""
    _, rows, cols = planes["mine"].shape
    side = max(4, _PIXELS // max(rows, cols))
    down, right = np.abs(np.mgrid[:side, :side] - (side - 1) / 2) / side
    image = np.full((rows * side, cols * side, 3), _FOG, np.uint8)

    def paint(cells: Any, shape: NDArray[np.bool_], colour: Iterable[int]) -> None:
        image[np.kron(cells, shape)] = tuple(colour)

    paint(planes["visible"].any(0), down < 1, _LAND)
    paint(planes["water"].any(0), down < 1, _WATER)
    paint(planes["food"].any(0), down + right < 0.36, _FOOD)
    colours = map(bytes.fromhex, _SEATS.split())
    for hills, ants, colour in zip(planes["my_hills"], planes["mine"], colours, strict=False):
        paint(hills, np.maximum(down, right) > 0.36, colour)
        paint(ants, np.hypot(down, right) < 0.33, colour)
    return image

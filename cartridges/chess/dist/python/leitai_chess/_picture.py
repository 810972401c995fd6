"""Draws a position as an RGB image, with NumPy alone."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

_SQUARE_COLOURS = np.array([(236, 223, 196), (169, 130, 98)], np.uint8)
_FILLS = (255, 253, 246), (70, 70, 78)
_EDGE = 20, 18, 16
_ZOOM = 3
_SQUARE = 17 * _ZOOM

# The pawn, knight, bishop, rook, queen and king.
_FIGURES = """
...............  ...............  .......#.......  ...............  .......#.......  .......#.......
...............  ......#.#......  ......###......  ...##.###.##...  ...#...#...#...  ......###......
...............  .....#####.....  .....###.#.....  ...##.###.##...  ...#..###..#...  .......#.......
......###......  ....#######....  ....###.###....  ...#########...  #..##.###.##..#  ......###......
.....#####.....  ...##.######...  ....##.####....  ...#########...  #..##.###.##..#  ..###.###.###..
.....#####.....  ..##########...  ....#######....  ....#######....  ##.#########.##  .#############.
......###......  .############..  ....#######....  .....#####.....  .#############.  .##..#####..##.
.....#####.....  .####..######..  .....#####.....  .....#####.....  .#############.  .##...###...##.
......###......  ..##..#######..  ......###......  .....#####.....  ..###########..  .###..###..###.
......###......  .....########..  .....#####.....  .....#####.....  ..###########..  ..###########..
......###......  ....#########..  ......###......  .....#####.....  ...#########...  ...#########...
.....#####.....  ....#########..  ......###......  ....#######....  ....#######....  ....#######....
....#######....  ....########...  ....#######....  ...#########...  ...#########...  ...#########...
...#########...  ..###########..  ..###########..  ..###########..  ..###########..  ..###########..
...#########...  ..###########..  ..###########..  ..###########..  ..###########..  ..###########..
"""


def draw(pieces: NDArray[Any]) -> NDArray[np.uint8]:
    """`pieces` is six planes of White's and six of Black's, with rank 8 in row 0."""
    shades = np.indices((8, 8)).sum(axis=0) % 2
    image: NDArray[np.uint8] = _SQUARE_COLOURS[_enlarged(shades, _SQUARE)]
    for plane, row, col in np.argwhere(pieces):
        side, kind = divmod(plane, 6)
        square = image[row * _SQUARE :, col * _SQUARE :][:_SQUARE, :_SQUARE]
        body, outline = _figure(kind)
        square[outline], square[body] = _EDGE, _FILLS[side]
    return image


@cache
def _figure(kind: int) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Return the pixels of a piece in its square, without and with its outline."""
    rows = [list(line.split()[kind]) for line in _FIGURES.strip().splitlines()]
    body = _enlarged(np.pad(np.array(rows) == "#", 1), _ZOOM)
    shifts = [(down, right) for down in (-2, 0, 2) for right in (-2, 0, 2)]
    return body, np.any([np.roll(body, shift, (0, 1)) for shift in shifts], axis=0)


def _enlarged(cells: NDArray[Any], times: int) -> NDArray[Any]:
    return cells.repeat(times, axis=0).repeat(times, axis=1)

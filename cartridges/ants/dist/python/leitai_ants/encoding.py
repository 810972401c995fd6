"""Encodes Ants views and actions as arrays, for machine learning. See the rules page."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, Any, Final

import msgspec
import numpy as np
from msgspec import Raw
from numpy.typing import ArrayLike, NDArray

from ._picture import draw

if TYPE_CHECKING:
    from gymnasium.spaces import Box

__all__ = ["ADAPTER", "MOVES", "PLANES", "Encoding"]

PLANES: Final = ("mine", "foes", "food", "my_hills", "enemy_hills", "water", "visible")
MOVES: Final = ("N", "E", "S", "W", "-")

_MINE, _FOES, _FOOD, _MY_HILLS, _ENEMY_HILLS, _WATER, _VISIBLE = range(len(PLANES))
_LETTERS = np.array(MOVES, dtype=object)


class _Runs(msgspec.Struct, gc=False):
    rle: Raw


class _View(msgspec.Struct, gc=False):
    size: tuple[int, int]
    mine: Raw
    foes: Raw
    food: Raw
    hills: Raw
    water: _Runs
    vis: _Runs


_read_text = msgspec.json.Decoder(_View).decode


class Encoding:
    """The arrays depend on the view alone, so a model entry's adapter can build them too."""

    def __init__(self, *, players: int, rows: int, cols: int) -> None:
        self._size = rows, cols
        cells = np.arange(rows * cols).reshape(rows, cols)
        shifts = [(1, 0), (0, -1), (-1, 0), (0, 1)]
        self._neighbours = np.stack([np.roll(cells, by, (0, 1)).ravel() for by in shifts], axis=1)

    def spaces(self) -> "dict[str, Box]":
        # A bot has no need of Gymnasium, and may not have it.
        from gymnasium.spaces import Box

        return {
            "observation": Box(0, 1, (len(PLANES), *self._size), np.int8),
            "action_mask": Box(0, 1, (len(MOVES), *self._size), np.int8),
        }

    def encode(
        self, views: Sequence[Any], memories: object = None
    ) -> tuple[dict[str, NDArray[Any]], Callable[[ArrayLike], list[Any]]]:
        """Each view is JSON text, or is parsed already."""
        read = [_read_text(msgspec.json.encode(v) if isinstance(v, dict) else v) for v in views]
        if others := {view.size for view in read} - {self._size}:
            raise ValueError(f"A view has the size {others.pop()}, and the encoding {self._size}.")
        count, (rows, cols) = len(read), self._size

        planes = np.zeros((count, len(PLANES), rows * cols), np.int8)
        of_ant, ants, _ = self._cells([view.mine for view in read], 2)
        planes[of_ant, _MINE, ants] = 1
        of_foe, foes, _ = self._cells([view.foes for view in read], 3)
        planes[of_foe, _FOES, foes] = 1
        of_food, food, _ = self._cells([view.food for view in read], 2)
        planes[of_food, _FOOD, food] = 1
        of_hill, hills, owners = self._cells([view.hills for view in read], 3)
        planes[of_hill, np.where(owners, _ENEMY_HILLS, _MY_HILLS), hills] = 1
        runs, _ = _numbers([rle for view in read for rle in (view.water.rle, view.vis.rle)])
        expanded = np.repeat(runs[::2].astype(np.int8), runs[1::2])
        planes[:, _WATER : _VISIBLE + 1] = expanded.reshape(count, 2, rows * cols)

        mask = np.zeros((count, len(MOVES), rows * cols), np.int8)
        mask[:, -1] = 1
        of_step, steps = of_ant[:, None], self._neighbours[ants]
        mask[of_ant, :-1, ants] = 1 - (
            planes[of_step, _WATER, steps] | planes[of_step, _FOOD, steps]
        )

        def decode(choices: ArrayLike) -> list[Any]:
            chosen = np.asarray(choices)
            if chosen.shape != (count, rows, cols):
                raise ValueError(f"Give choices of shape {count, rows, cols}, not {chosen.shape}.")
            letters = _LETTERS[chosen[of_ant, *np.divmod(ants, cols)]].tolist()
            bounds = np.searchsorted(of_ant, np.arange(count + 1)).tolist()
            return [letters[start:end] for start, end in pairwise(bounds)]

        return {
            "observation": planes.reshape(count, len(PLANES), rows, cols),
            "action_mask": mask.reshape(count, len(MOVES), rows, cols),
        }, decode

    def picture(self, arrays: dict[str, NDArray[Any]], *, seat: int = 0) -> NDArray[np.uint8]:
        """Draw all that the seats see, given their arrays stacked by seat."""
        return draw(dict(zip(PLANES, arrays["observation"].swapaxes(0, 1) != 0, strict=True)))

    def _cells(
        self, lists: list[Raw], width: int
    ) -> tuple[NDArray[np.intp], NDArray[np.intp], NDArray[np.intp]]:
        """For every entry of every view's list: its view, its cell's index, and its last number."""
        numbers, places = _numbers(lists)
        entries = numbers.reshape(-1, width)
        of_entry = np.searchsorted(np.cumsum(list(map(len, lists))), places[::width])
        return of_entry, entries[:, 0] * self._size[1] + entries[:, 1], entries[:, -1]


def _numbers(lists: list[Raw]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The whole numbers in JSON lists, and where each ends in their joined text.

    To make a Python object of each would take longer than the engine takes over the whole tick.
    """
    digits = np.frombuffer(b"".join(lists), np.uint8) - ord("0")
    is_digit = digits < 10
    ends = np.flatnonzero(is_digit[:-1] > is_digit[1:])
    numbers = digits[ends].astype(np.intp)
    longer, back = np.flatnonzero(is_digit[ends - 1]), 1
    while len(longer):
        places = ends[longer] - back
        numbers[longer] += digits[places] * np.intp(10**back)
        longer, back = longer[is_digit[places - 1]], back + 1
    return numbers, ends


def _adapter() -> dict[str, Any]:
    def plane(operator: str, source: dict[str, Any]) -> dict[str, Any]:
        return {operator: [source, {"var": "size"}, "i8"]}

    def without_owners(source: dict[str, Any]) -> dict[str, Any]:
        # `scatter` would write the owner in place of a 1.
        return {"map": [source, [{"var": "0"}, {"var": "1"}]]}

    def hills(comparison: str) -> dict[str, Any]:
        return without_owners({"filter": [{"var": "hills"}, {comparison: [{"var": "2"}, 0]}]})

    planes = [
        plane("scatter", {"var": "mine"}),
        plane("scatter", without_owners({"var": "foes"})),
        plane("scatter", {"var": "food"}),
        plane("scatter", hills("==")),
        plane("scatter", hills("!=")),
        plane("rle_expand", {"var": "water.rle"}),
        plane("rle_expand", {"var": "vis.rle"}),
    ]
    return {"reshape": [{"stack": [planes, 0]}, {"merge": [[1, len(PLANES)], {"var": "size"}]}]}


ADAPTER: Final = _adapter()
"""For a model's manifest: builds `observation` from a view, as `i8` of shape [1, 7, H, W]."""

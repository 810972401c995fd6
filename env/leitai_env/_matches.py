"""What the two ways of playing matches have in common: on a living instance, or in waves."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np
from msgspec import Raw
from numpy.typing import NDArray

from leitai_core.game.boards import Board
from leitai_core.match.wave import Standing
from leitai_env._options import Arrays

IS_OVER, TICK, ASKED, SCORE, FIRST_EVENT = range(5)
"""The columns of a status. The game's events come next, and then its counts."""

Place = tuple[int, int]
"""A slot and a seat."""
Steps = list[dict[int, Raw]]
"""The actions of each step so far, by seat."""


class Report(NamedTuple):
    standing: Standing | None
    """Up to date if the match is over."""
    steps: Callable[[], Steps]
    """Still answers after the slot has been used again."""


class Matches(Protocol):
    """Matches in numbered slots, all with arrays of one shape. `learning.wit` has the details.

    The first axes of each array are the slot and the seat, but `ending` has only the slot.
    """

    arrays: Arrays
    """Each seat's latest view."""
    status: NDArray[np.int64]
    """Setting `IS_OVER` abandons a match."""
    choices: NDArray[Any]
    choosing: NDArray[np.bool_]
    """The seats that are to play their `choices` on the next step, if they are asked."""
    ending: NDArray[np.bool_]
    """The matches that a forfeit ends, after one more turn."""
    events: Sequence[str]
    counts: Sequence[str]

    def start(self, slots: list[int], seeds: list[int], board: Board) -> None: ...

    def take_unchecked(self) -> list[tuple[Place, str]]:
        """Return the chosen actions that the caller must check, and pass to `step` if they pass."""

    def step(self, actions: list[tuple[Place, Raw]]) -> None: ...

    def views(self, places: list[Place]) -> list[Raw]: ...

    def reports(self, slots: list[int]) -> list[Report]: ...

"""The methods that an adapter implements, and the values that they return."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any


class RefusedError(Exception):
    """The game, the board or a seat's option is wrong. The message names the cause and remedy."""


class NotInstalledError(RefusedError):
    """The engine is not on this machine. The message says how to install it."""


@dataclass(frozen=True, kw_only=True)
class Description:
    version: str
    """Change it whenever the same actions could give other views, frames or results."""
    deterministic: bool = False
    """Whether the same start and actions always give the same views, frames and result."""
    manifest: Mapping[str, Any] = field(default_factory=dict)
    """Keys of cartridge.json: `limits`, and any others that the game needs."""
    boards: Sequence[Mapping[str, Any]] = ()
    """The basic boards, each with at least an `id` and `players`."""
    game: str = ""
    """For an adapter of many games: the one that was asked for, in its standard spelling."""
    games: Sequence[str] = ()
    """For an adapter of many games, when it is asked for none: their names."""


@dataclass(frozen=True)
class Result:
    scores: Sequence[int]
    reason: str = ""
    """Why the game ended, if it has."""
    ranks: Sequence[int] | None = None
    """By seat, from 1. By default, higher scores rank first."""


class Adapter(ABC):
    """Drives one match of an engine. Views, frames and actions are values that JSON can hold.

    It needs no clean-up: Leitai kills all that it started, and deletes its temporary files.
    """

    @abstractmethod
    def describe(self, game: str) -> Description:
        """Say what the game is, without starting it. `game` follows the slash in its name."""

    @abstractmethod
    def start(
        self, seed: int, board: dict[str, Any], max_turns: int, seat_options: list[dict[str, Any]]
    ) -> None:
        """Start the match, taking all chance from `seed`, or raise `RefusedError`."""

    @abstractmethod
    def observe(self, seat: int) -> Any:
        """Return all that the seat may know now, or None if it is not to act."""

    @abstractmethod
    def frame(self) -> Any:
        """Return the whole state, for the viewer."""

    @abstractmethod
    def step(self, actions: dict[int, Any]) -> bool:
        """Play one tick, and say whether the game is over. An action may be missing or nonsense."""

    @abstractmethod
    def finish(self) -> Result:
        """Return the result, or the standing so far if the game is not over."""

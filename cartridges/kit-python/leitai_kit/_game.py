"""The interface that the author of a Python game implements."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, Protocol, Self, TypeVar

from leitai_kit._random import Random


class Error(Exception):
    """A refusal. `code` is of capitals, digits and underscores; `message` names the remedy."""

    def __init__(self, code: str, message: str, *, is_internal: bool = False) -> None:
        super().__init__(f"{message} ({code})")
        self.code = code
        self.message = message
        self.is_internal = is_internal


class Board(Protocol):
    """What never changes in a match."""

    @property
    def id(self) -> str: ...

    @property
    def players(self) -> int: ...


_Board = TypeVar("_Board", bound=Board)


@dataclass(frozen=True, kw_only=True)
class Limits:
    """`limits` in `cartridge.json`. A range is of the boards that a season may use."""

    max_turns: int
    turn_ms: int
    players: tuple[int, int]
    sides: tuple[int, int] | None = None
    cells_max: int | None = None
    tick_ms: int | None = None
    time_bank_ms: int | None = None
    strikes: int | None = None


@dataclass(frozen=True)
class Context(Generic[_Board]):
    board: _Board
    turn: int
    """How many turns have been played. During a step, not counting that one."""
    max_turns: int


@dataclass(frozen=True)
class Viewpoint:
    """Whose view it is, and when."""

    seat: int
    players: int
    turn: int
    max_turns: int


@dataclass(frozen=True)
class Standing:
    ranks: list[int]
    """From 1, and may tie."""
    scores: list[int]
    reason: str | None = None
    """Why the match is over. At `max_turns`, None becomes `turn_limit`."""


def ranks_by(merits: Sequence[Any]) -> list[int]:
    """Highest first. Equals share a rank, and the next ones are skipped."""
    best_first = sorted(merits, reverse=True)
    return [1 + best_first.index(own) for own in merits]


class Game(ABC, Generic[_Board]):
    """One match's state, and the rules that change it.

    The instance and its board are pickled between calls. Use integers only. Import everything at
    the top of a module: a call has no files, no clock, no `random`, and prints to nowhere.
    """

    NAME: ClassVar[str]
    """The plugin's name, as in `plugin.toml`."""
    LIMITS: ClassVar[Limits]
    PERFECT_INFORMATION: ClassVar[bool] = False
    """Whether a view hides nothing, so that the match from `determinize` foretells the real one."""

    @classmethod
    @abstractmethod
    def read_board(cls, file: dict[str, Any]) -> _Board:
        """Validates a board's JSON, and raises `Error` if it will not do."""

    @classmethod
    @abstractmethod
    def worldgen(cls, board: _Board, options: list[dict[str, Any]], random: Random) -> Self:
        """Starts a match, with each seat's options. Keep `random` to draw from it later."""

    @abstractmethod
    def observe(self, at: Context[_Board], seat: int) -> Any:
        """All that `seat` may know, as JSON's types."""

    @abstractmethod
    def step(self, at: Context[_Board], actions: list[Any]) -> dict[str, Any]:
        """Plays one turn, and gives the delta that repeats it, with no key `m` or `t`.

        Each seat's action is any JSON at all, or None. None of them may make this fail.
        """

    @abstractmethod
    def finish(self, at: Context[_Board]) -> Standing:
        """How the seats stand. Giving a reason ends the match."""

    @abstractmethod
    def replay(self, at: Context[_Board], delta: dict[str, Any]) -> None:
        """Repeats the step that gave `delta`."""

    @abstractmethod
    def frame(self, at: Context[_Board]) -> Any:
        """All that a viewer draws for this turn."""

    def asks(self, at: Context[_Board], seat: int) -> bool:
        """Whether `seat` gets a view and acts this turn. Say no to take turns, or to put it out."""
        return True

    def list_legal(self, at: Context[_Board], seat: int) -> list[Any]:
        """The `legal` of the seat's view. Override it to spare a search the rest of the view."""
        legal: list[Any] = self.observe(at, seat)["legal"]
        return legal

    @classmethod
    def describe(cls) -> dict[str, Any]:
        """Keys for `cartridge.json` besides `limits`, such as `action_schema`."""
        return {}

    @classmethod
    def determinize(
        cls,
        at: Viewpoint,
        view: Any,
        known: dict[str, Any],
        guesses: dict[str, Any],
        random: Random,
    ) -> tuple[_Board, Self]:
        """Optional: a board and a match in which the seat would get exactly `view`.

        With it, bots can think ahead. Whatever is hidden comes from the bot's `guesses` or from
        `random`. A bot may then observe any seat, even one that is not to move.
        """
        raise Error("UNKNOWN_FUNCTION", "This game has no forward model.")

    @classmethod
    def remember(cls, known: dict[str, Any], at: Viewpoint, view: Any) -> None:
        """Optional: keeps in `known` what `determinize` needs of each view, in order."""

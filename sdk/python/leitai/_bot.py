"""The SDK's public classes: `Bot`, which an author subclasses, and the values passed to it."""

import random
from dataclasses import dataclass
from typing import Any

from leitai._notes import Notes

RETURN_IGNORED = "The value that on_tick returns is ignored. Give the action to g.act()."


@dataclass(frozen=True, kw_only=True)
class Match:
    """What a seat is told before the first tick."""

    game: str
    me: int
    """This bot's seat, counted from 0."""
    players: int
    max_turns: int
    turn_ms: int
    bot_seed: int
    """For the bot's own use. It says nothing about the match's seed."""
    realtime: bool = False
    tick_ms: int = 0
    """The fixed time from one view to the next, or 0 if the match has none."""
    orders_per_tick: int | None = None
    apm: int | None = None
    startup_ms: int = 0
    rows: int | None = None
    """The board's height, if it is a grid."""
    cols: int | None = None


@dataclass(frozen=True, kw_only=True)
class Result:
    """How the match ended. The lists are by seat; rank 1 is best, and ranks may tie."""

    ranks: list[int]
    scores: list[int]
    reason: str


@dataclass(frozen=True, kw_only=True)
class Refusal:
    """An order that the referee did not pass on to the game."""

    index: int
    """The order's position in the action."""
    reason: str
    order: Any


class Game:
    """The `g` of `on_tick`: one seat's view of a match, and the way to act in it.

    One instance lasts the whole match. A game's typed helper is a subclass.
    """

    def __init__(self, match: Match) -> None:
        self.match = match
        self.random = random.Random(match.bot_seed)
        """A seeded random generator. If the bot uses only this one, `--seed` repeats the match."""
        self.tick = 0
        self.deadline_ms = match.turn_ms
        self.bank_ms = 0
        self.refused: list[Refusal] = []
        """The first 32 of the last action's orders that the referee dropped."""
        self.refused_counts: dict[str, int] = {}
        """How many of those orders the referee dropped in all, by reason."""
        self.view: Any = None
        """What this seat sees, as plain JSON."""
        self.action: Any = None
        """What is sent when `on_tick` returns. None does nothing."""
        self._notes = Notes()

    def act(self, action: Any) -> None:
        """Answer this tick with any JSON value, in place of whatever was given before."""
        self.action = action

    def note(self, *values: object) -> None:
        """Add a line for the viewer to show at this tick. Notes and marks are private."""
        self._notes.add_line(" ".join(map(str, values)))

    def mark(
        self,
        at: Any,
        text: object = None,
        *,
        color: str | None = None,
        to: Any = None,
        radius: float | None = None,
    ) -> None:
        """Have the viewer draw a ring on the board at this tick, or an arrow `to` another place.

        A place is a pair of the game's coordinates, or has `x` and `y`. None draws nothing.
        """
        self._notes.add_mark(at, text, color, to, radius)

    def observe(self, tick: int, view: Any) -> None:
        """Take in a new view. A helper extends this to parse it and to remember things."""
        self.tick = tick
        self.view = view
        self.action = None


class Bot:
    """Subclass this and write `on_tick`. `g` is the game's helper, a `Game`."""

    def on_start(self, g: Any) -> None:
        """Prepare, within the start-up allowance. `g.match` is known; there is no view yet."""

    def on_tick(self, g: Any) -> None:
        """Look at `g` and act through it, before the deadline. What it returns is ignored."""
        raise NotImplementedError(f"{type(self).__name__} needs a method on_tick(self, g)")

    def on_end(self, g: Any, result: Result) -> None:
        """See how the match ended. The process is stopped soon after."""


class Idle(Bot):
    def on_tick(self, g: Game) -> None:
        """Do nothing, which every game allows."""

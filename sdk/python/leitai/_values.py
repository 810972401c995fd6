"""The plain values that the SDK passes to a bot."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, kw_only=True)
class Match:
    """What a seat is told before the first tick."""

    game: str
    me: int
    """This bot's seat, counted from 0."""
    players: int
    max_turns: int
    turn_ms: int
    """The time for each turn. It is 0 under a time control, where the bank pays for all."""
    time_bank_ms: int = 0
    """What the time bank starts with."""
    increment_ms: int = 0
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

"""Applies forfeits to a match: when they end it, and how they change its ranks."""

from collections.abc import Sequence

OUT_OF_TIME = "out_of_time"
ILLEGAL_MOVE = "illegal_move"
NO_MOVE = "no_move"
CAUSES = {
    "never_joined": "it never joined",
    "exited": "it exited before the end",
    "strikes": "it missed or garbled too many turns",
    "silent": "it stopped answering",
    "over_budget": "its actions came to more than a seat may send in a match",
    OUT_OF_TIME: "it ran out of time",
    ILLEGAL_MOVE: "it made an illegal move",
    NO_MOVE: "it made no move",
    "resigned": "the player resigned",
    "abandoned": "the player left, or took too long",
}
"""Every cause of a forfeit, with a clause for messages."""

ForfeitTicks = Sequence[int | None]
"""For each seat, the tick on which it forfeited, if it did."""


def too_few_remain(forfeits: ForfeitTicks) -> bool:
    return forfeits.count(None) < min(2, len(forfeits))


def final_ranks(engine_ranks: Sequence[int], forfeits: ForfeitTicks) -> list[int]:
    """Rank the seats that finished first, in the game's order; then forfeits, latest first."""
    if all(tick is None for tick in forfeits):
        return list(engine_ranks)
    places = [
        (0, rank) if tick is None else (1, -tick)
        for rank, tick in zip(engine_ranks, forfeits, strict=True)
    ]
    return [1 + sum(other < place for other in places) for place in places]


def final_reason(engine_reason: str | None, forfeits: ForfeitTicks) -> str:
    """Return why the match ended. The game gives no reason if the referee stopped the match."""
    return engine_reason or ("forfeit" if too_few_remain(forfeits) else "turn_limit")

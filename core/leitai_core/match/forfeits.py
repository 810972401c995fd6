"""Applies forfeits to a match: when they end it, and how they change its ranks."""

from collections.abc import Sequence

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

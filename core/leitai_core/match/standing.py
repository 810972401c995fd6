"""What forfeits do to a match and to its result."""

from collections.abc import Sequence

ForfeitTicks = Sequence[int | None]
"""For each seat, the tick on which it forfeited, if it did."""


def too_few_stayed(forfeits: ForfeitTicks) -> bool:
    return forfeits.count(None) < min(2, len(forfeits))


def final_ranks(engine_ranks: Sequence[int], forfeits: ForfeitTicks) -> list[int]:
    """Those who stayed come first, in the game's order; then forfeits, the latest first."""
    if all(tick is None for tick in forfeits):
        return list(engine_ranks)
    places = [
        (0, rank) if tick is None else (1, -tick)
        for rank, tick in zip(engine_ranks, forfeits, strict=True)
    ]
    return [1 + sum(other < place for other in places) for place in places]


def final_reason(engine_reason: str | None, forfeits: ForfeitTicks) -> str:
    """The game has no reason to give when it was the referee that stopped the match."""
    return engine_reason or ("forfeit" if too_few_stayed(forfeits) else "turn_limit")

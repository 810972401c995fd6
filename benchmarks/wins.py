"""Counts and formats wins, for the benchmarks that compare bots."""

from collections.abc import Sequence

from leitai_cli.series.batch import Outcome
from leitai_core.rating.records import Record


def won(outcome: Outcome, bot: int = 0) -> bool:
    """Say whether `bot` ranked first without a tie."""
    return outcome.ranks[bot] == 1 and outcome.ranks.count(1) == 1


def share(trials: Sequence[bool]) -> str:
    """Format two cells of a table: the count, and its 95% Wilson interval."""
    hits, count = sum(trials), len(trials)
    low, high = Record(wins=hits, losses=count - hits).interval
    return f"{hits} of {count} | {low:.0%} to {high:.0%}"

"""What the benchmarks of bots share."""

from collections.abc import Sequence
from math import sqrt
from statistics import NormalDist

from leitai_cli.batch import Outcome


def won(outcome: Outcome, bot: int = 0) -> bool:
    """A win is rank 1 alone."""
    return outcome.ranks[bot] == 1 and outcome.ranks.count(1) == 1


def share(trials: Sequence[bool]) -> str:
    """Two cells of a table: the count, and its 95% Wilson interval."""
    hits, count, z = sum(trials), len(trials), NormalDist().inv_cdf(0.975)
    centre = hits + z * z / 2
    spread = z * sqrt(hits * (count - hits) / count + z * z / 4)
    low, high = max(0, centre - spread) / (count + z * z), (centre + spread) / (count + z * z)
    return f"{hits} of {count} | {low:.0%} to {high:.0%}"

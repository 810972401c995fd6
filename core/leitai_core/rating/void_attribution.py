"""Decides whether one bot is causing void matches, and which entries to stop scheduling."""

import math
from collections import Counter
from collections.abc import Collection, Iterable
from typing import NamedTuple

_MIN_VOIDS = 3
_SIGNIFICANCE = 0.001
FAILING_MATCH_LIMIT = 5


class Tries(NamedTuple):
    """Counts of seats in attempted matches, over one period."""

    suspect: int
    """The seats whose bot could have caused a void."""
    total: int
    seconds: float


def void_p_value(own: Tries, everyones: Tries) -> float:
    """Return the p-value of a bot's share of the voids, by a binomial test.

    A broken runner hits bots by their share of the tries, and a machine that dies by their share
    of the time. The test expects the greater of the two shares.
    """
    share = max(own.total / everyones.total, own.seconds / (everyones.seconds or 1))
    if own.suspect < _MIN_VOIDS or share >= 1:
        return 1.0

    def log_chance(voids: int) -> float:
        odds = voids * math.log(share) + (everyones.suspect - voids) * math.log(1 - share)
        return _log_comb(everyones.suspect, voids) + odds

    return sum(math.exp(log_chance(voids)) for voids in range(own.suspect, everyones.suspect + 1))


def culprit(chances: dict[int, float]) -> int | None:
    """Return the bot with the lowest significant p-value. Its opponents' may be low as well."""
    standing_out = (each for each, chance in chances.items() if chance < _SIGNIFICANCE)
    return min(standing_out, key=chances.__getitem__, default=None)


def is_widespread(failing: Iterable[Collection[int]]) -> bool:
    """Say whether many failing matches have no entry in common, given the entries of each."""
    seen: set[int] = set()
    unrelated = 0
    for entries in failing:
        if seen.isdisjoint(entries):
            seen.update(entries)
            unrelated += 1
    return unrelated >= FAILING_MATCH_LIMIT


def entries_to_bench(failing: Collection[Collection[int]]) -> set[int]:
    """Return the entries to stop scheduling. Each failing match counts against only one."""
    benched: set[int] = set()
    while counts := Counter(it for each in failing if benched.isdisjoint(each) for it in each):
        [(entry, count)] = counts.most_common(1)
        if count < FAILING_MATCH_LIMIT:
            break
        benched.add(entry)
    return benched


def _log_comb(total: int, chosen: int) -> float:
    return math.lgamma(total + 1) - math.lgamma(chosen + 1) - math.lgamma(total - chosen + 1)

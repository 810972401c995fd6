"""Decides whether matches break off because of one bot, and whom broken matches may hold up."""

import math
from collections import Counter
from collections.abc import Collection, Iterable
from typing import NamedTuple

_LEAST_VOIDS = 3
_SIGNIFICANCE = 0.001
TROUBLE_LIMIT = 5


class Tries(NamedTuple):
    """Of seats in matches, over one stretch of time."""

    suspect: int
    """Those whose bot could have caused a void."""
    total: int
    seconds: float


def chance_of_voids(own: Tries, everyones: Tries) -> float:
    """How likely a bot is to have so many of the voids by luck: a binomial test.

    A broken runner hits bots by their share of the tries, and a machine that dies by their share
    of the time. A bot is allowed the greater of the two.
    """
    share = max(own.total / everyones.total, own.seconds / (everyones.seconds or 1))
    if own.suspect < _LEAST_VOIDS or share >= 1:
        return 1.0

    def log_chance(voids: int) -> float:
        odds = voids * math.log(share) + (everyones.suspect - voids) * math.log(1 - share)
        return _log_comb(everyones.suspect, voids) + odds

    return sum(math.exp(log_chance(voids)) for voids in range(own.suspect, everyones.suspect + 1))


def culprit(chances: dict[int, float]) -> int | None:
    """The bot that stands out most, if any does. Its opponents share its voids, and may too."""
    standing_out = (each for each, chance in chances.items() if chance < _SIGNIFICANCE)
    return min(standing_out, key=chances.__getitem__, default=None)


def is_widespread(troubled: Iterable[Collection[int]]) -> bool:
    """Whether enough matches are failing that have no entry in common, given each one's entries."""
    seen: set[int] = set()
    unrelated = 0
    for entries in troubled:
        if seen.isdisjoint(entries):
            seen.update(entries)
            unrelated += 1
    return unrelated >= TROUBLE_LIMIT


def most_troubled(troubled: Collection[Collection[int]]) -> set[int]:
    """The entries that are to sit out. Each failing match is put down to one of its entries."""
    benched: set[int] = set()
    while counts := Counter(it for each in troubled if benched.isdisjoint(each) for it in each):
        [(entry, count)] = counts.most_common(1)
        if count < TROUBLE_LIMIT:
            break
        benched.add(entry)
    return benched


def _log_comb(total: int, chosen: int) -> float:
    return math.lgamma(total + 1) - math.lgamma(chosen + 1) - math.lgamma(total - chosen + 1)

"""Sums up, from replays, how long each bot's turns took and how much of its time it used."""

import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate

import msgspec
from msgspec import Struct

from leitai_core.game.match_settings import Settings


class TurnTimes(Struct, frozen=True):
    """One seat's turns in one match."""

    counts: dict[int, int]
    """How many turns took each number of microseconds."""
    total_us: int
    max_us: int
    limit_us: int
    """The time for each turn."""
    bank_us: int
    """The time bank, with the increments that could be spent."""

    def rounded(self) -> "TurnTimes":
        """Keep two significant digits in `counts`, so that it stays small in a long match."""
        counts = Counter[int]()
        for time_us, turns in self.counts.items():
            counts[round(time_us, 2 - len(str(time_us)))] += turns
        return msgspec.structs.replace(self, counts=dict(counts))


class TimeUsed(Struct, frozen=True):
    """A summary of a bot's turns. With no turns, every figure but the limit is 0."""

    turns: int
    mean_us: int
    median_us: int
    p99_us: int
    max_us: int
    limit_us: int
    share: float
    """Of all the time that its turns and its bank gave it."""


class _Turn(Struct, gc=False):
    time_us: int


class _Seat(Struct):
    forfeit_tick: int | None


class _Replay(Struct):
    settings: Settings
    seats: list[_Seat]
    ticks: list[list[_Turn | None]]


def turn_times(replay_json: bytes) -> list[TurnTimes]:
    """Return each seat's turns, from the end of any opening or the fork until any forfeit."""
    replay = msgspec.json.decode(replay_json, type=_Replay)
    settings, seats = replay.settings, []
    for number, seat in enumerate(replay.seats):
        stop = None if seat.forfeit_tick is None else seat.forfeit_tick + 1
        ticks = replay.ticks[settings.opening_ticks : stop]
        times = [turn.time_us for turns in ticks if (turn := turns[number])]
        bank_ms = settings.time_bank_ms + settings.increment_ms * len(times[1:])
        limits = settings.turn_ms * 1000, bank_ms * 1000
        seats.append(TurnTimes(dict(Counter(times)), sum(times), max(times, default=0), *limits))
    return seats


def time_used(matches: Sequence[TurnTimes]) -> TimeUsed:
    """Summarise one bot's turns in these matches. Percentiles are by nearest rank."""
    counts, given_us = Counter[int](), 0
    for each in matches:
        counts.update(each.counts)
        given_us += sum(each.counts.values()) * each.limit_us + each.bank_us
    limit_us = max((each.limit_us for each in matches), default=0)
    if not (turns := counts.total()):
        return TimeUsed(0, 0, 0, 0, 0, limit_us, 0.0)
    total_us, max_us = sum(it.total_us for it in matches), max(it.max_us for it in matches)
    times = sorted(counts)
    ranks = list(accumulate(counts[each] for each in times))

    def percentile(percent: int) -> int:
        # A time that was rounded up may be above the slowest.
        return min(max_us, times[bisect_left(ranks, math.ceil(turns * percent / 100))])

    share = round(total_us / given_us, 6)
    return TimeUsed(
        turns, total_us // turns, percentile(50), percentile(99), max_us, limit_us, share
    )

"""Matchmaking for a ladder: chooses the next entries to play, their board and their seats."""

import heapq
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import TypeVar

from leitai_core.rating.ratings import PROVISIONAL_SIGMA, SCALE

_T = TypeVar("_T")
_FEWEST_GAMES = 40
"""A new version inherits a low sigma, so it plays this many games before it may rest."""
_ENOUGH_GAMES = 200
"""A bot that always wins, or always loses, would stay provisional however long it played."""
_REACH = 0.3


@dataclass(slots=True)
class Candidate:
    entry: int
    team: int | None
    mu: float
    sigma: float
    games: int
    """How many games its current version has played."""
    paired_at: float

    def need(self, now: float) -> float:
        """Return its priority, which grows without bound while it waits, so that none starves."""
        return (max(0.0, now - self.paired_at) + 1) * self.sigma**2

    def is_resting(self, now: float, rest_seconds: float) -> bool:
        needed = _FEWEST_GAMES if self.sigma <= PROVISIONAL_SIGMA else _ENOUGH_GAMES
        return self.games >= needed and now - self.paired_at < rest_seconds


def choose_field(
    fields: Sequence[Sequence[Candidate]], now: float, rest_seconds: float
) -> int | None:
    """Return the index of the field that has the entry of highest priority. None if all rest.

    A field is all the entries, or those of a weight class. An entry has a candidate in each of its
    fields, which waits only for that field's pairings, so no field can starve another.
    """
    needs = (
        (each.need(now), index)
        for index, field in enumerate(fields)
        for each in field
        if not each.is_resting(now, rest_seconds)
    )
    best = max(needs, key=lambda need: need[0], default=None)
    return best[1] if best else None


def choose_entries(
    candidates: Sequence[Candidate], seats: int, now: float, rest_seconds: float, rng: Random
) -> list[Candidate]:
    """Choose the entry of highest priority, and opponents of similar rating. None if all rest."""
    awake = (each for each in candidates if not each.is_resting(now, rest_seconds))
    first = max(awake, key=lambda each: each.need(now), default=None)
    if first is None:
        return []

    def drawn(other: Candidate) -> float:
        spread = _REACH**2 * (SCALE**2 + first.sigma**2 + other.sigma**2)
        # With a bell curve's thin tails, a runaway leader would only ever meet the runner-up.
        nearness = (1 + (first.mu - other.mu) ** 2 / (4 * spread)) ** -2
        # Sorting by this key is weighted sampling without replacement.
        return rng.expovariate(1) / (other.need(now) * nearness)

    line = [(drawn(each), place) for place, each in enumerate(candidates) if each is not first]
    heapq.heapify(line)
    chosen = [first]
    team_mates: list[Candidate] = []
    while line and len(chosen) < seats:
        other = candidates[heapq.heappop(line)[1]]
        # A team's entries could help each other, so they meet only if there is nobody else.
        is_team_mate = other.team is not None and any(other.team == each.team for each in chosen)
        (team_mates if is_team_mate else chosen).append(other)
    return (chosen + team_mates)[:seats]


def choose_board(seat_counts: Sequence[int], rng: Random) -> int:
    """Choose a board so that each gets equal bot time: n seats cost n games of n bots."""
    weights = [1 / seats**2 for seats in seat_counts]
    return rng.choices(range(len(seat_counts)), weights)[0]


def rotations(players: Sequence[_T]) -> list[list[_T]]:
    """Return the seatings of one pairing, in which each player has each seat once."""
    return [[*players[shift:], *players[:shift]] for shift in range(len(players))]

"""Win-draw-loss records, with their confidence intervals and significance tests."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from statistics import NormalDist
from typing import Literal

from leitai_core.rating.design_effect import clusters_of, design_effect

MIN_GAMES = 20
MIN_DISTINCT_GAMES = 10
ALPHA = 0.05
Z_95 = NormalDist().inv_cdf(1 - ALPHA / 2)

Verdict = Literal["too_few", "stronger", "weaker", "undecided"]


@dataclass(frozen=True)
class Record:
    wins: int = 0
    draws: int = 0
    losses: int = 0

    @classmethod
    def of(cls, rank: int, others: Iterable[int]) -> "Record":
        """Return one seat's record in one match, given its rank and its opponents' ranks."""
        others = list(others)
        wins, draws = sum(rank < other for other in others), others.count(rank)
        return cls(wins, draws, len(others) - wins - draws)

    def __add__(self, other: "Record") -> "Record":
        return Record(self.wins + other.wins, self.draws + other.draws, self.losses + other.losses)

    @property
    def games(self) -> int:
        return self.wins + self.draws + self.losses

    @property
    def samples(self) -> float:
        """How many independent games these are worth."""
        return self.games

    @property
    def distinct_games(self) -> int:
        return self.games

    @property
    def points(self) -> float:
        return self.wins + self.draws / 2

    @property
    def score(self) -> float:
        return self.points / self.games

    @property
    def interval(self) -> tuple[float, float]:
        """The 95% Wilson interval of the score. It is conservative when there are draws."""
        pull = Z_95**2 / self.samples
        middle = (self.score + pull / 2) / (1 + pull)
        half = math.sqrt(pull * self.score * (1 - self.score) + pull**2 / 4) / (1 + pull)
        return max(0.0, middle - half), min(1.0, middle + half)

    @property
    def p_value(self) -> float:
        """The two-sided p-value against a score of 50%. Below 0.05, the interval excludes 50%."""
        return 2 * NormalDist().cdf(-abs(2 * self.score - 1) * math.sqrt(self.samples))


@dataclass(frozen=True)
class HeadToHead(Record):
    """One bot's record against another, which allows for repeats and for shared boards."""

    boards: Mapping[str, Record] = field(default_factory=dict)
    """The record on each board. Empty if the boards were not recorded."""
    repeats: int = 0

    def after(self, game: Record, board: str | None, *, is_repeat: bool) -> "HeadToHead":
        total, boards = self + game, self.boards
        if board is not None:
            boards = {**boards, board: boards.get(board, Record()) + game}
        return HeadToHead(total.wins, total.draws, total.losses, boards, self.repeats + is_repeat)

    @property
    def distinct_games(self) -> int:
        return self.games - self.repeats

    @property
    def samples(self) -> float:
        boards = [(each.games, each.points) for each in self.boards.values()]
        clusters = clusters_of(boards, self.score * (1 - self.score)) if boards else []
        return max(1, min(self.games / design_effect([clusters]), self.distinct_games))


def enough_for_verdict(games: int, distinct_games: int) -> bool:
    return games >= MIN_GAMES and distinct_games >= MIN_DISTINCT_GAMES


def verdicts(records: Sequence[Record]) -> list[Verdict]:
    """Judge records that are shown together: on average, at most 5% of the verdicts are luck.

    This is the Benjamini-Hochberg procedure. Judged one by one, many pairs of equals would nearly
    always include a false verdict.
    """
    p_values = {
        number: each.p_value
        for number, each in enumerate(records)
        if enough_for_verdict(each.games, each.distinct_games)
    }
    ranked = enumerate(sorted(p_values.values()), 1)
    cutoff = max((p for rank, p in ranked if p < ALPHA * rank / len(p_values)), default=-1)

    def verdict(record: Record, p_value: float) -> Verdict:
        if p_value <= cutoff:
            return "stronger" if record.score > 0.5 else "weaker"
        return "too_few" if record.games < MIN_GAMES else "undecided"

    return [verdict(each, p_values.get(number, 1)) for number, each in enumerate(records)]

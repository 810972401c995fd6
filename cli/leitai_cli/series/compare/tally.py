"""Adds up a comparison's games, and decides when to stop and what the verdict is."""

from collections import Counter, defaultdict
from typing import Literal

from leitai_cli.series.records import GameRecord
from leitai_cli.series.rounds import RoundCounter
from leitai_core.rating.design_effect import clusters_of, design_effect
from leitai_core.rating.records import enough_for_verdict
from leitai_core.rating.sprt import Counts, Sprt, elo_interval, pair_variance

Verdict = Literal["better", "worse", "undecided"]
Stop = Literal["forfeits", "repeats", "boards"]

_LIMITING_EFFECT = 4
_SATURATED_EFFECT = 20
"""At this design effect, more games on the same boards add almost no evidence."""


class Tally:
    def __init__(self, sprt: Sprt | None, most_games: int, boards: int = 1) -> None:
        self.sprt = sprt
        self.most_games = most_games
        self.rounds = RoundCounter(cycle=boards)
        self.counts = [0] * 5
        self.accepted: Literal["elo0", "elo1"] | None = None
        self._clusters: dict[str, tuple[int, float]] = defaultdict(lambda: (0, 0.0))
        self._effect = 1.0

    @property
    def counted(self) -> list[GameRecord]:
        return self.rounds.games

    @property
    def evidence(self) -> Counts:
        """The pairs' outcomes, scaled down to as many independent pairs as they are worth."""
        pairs = self.rounds.count
        worth = max(1, min(pairs / self._effect, self.rounds.distinct_rounds))
        return [each * worth / max(1, pairs) for each in self.counts]

    @property
    def interval(self) -> tuple[float, float]:
        return elo_interval(self.evidence, is_sequential=self.sprt is not None)

    @property
    def stopped(self) -> Stop | None:
        """The reason for stopping early without an answer, if any."""
        if self.accepted:
            return None
        is_saturated = self.sprt and self._effect >= _SATURATED_EFFECT
        return self.rounds.stopped or ("boards" if is_saturated else None)

    @property
    def lacks_boards(self) -> bool:
        """Whether more boards would tell more than more games."""
        return not self.accepted and self._effect >= _LIMITING_EFFECT

    @property
    def is_over(self) -> bool:
        return bool(self.accepted or self.stopped) or len(self.counted) >= self.most_games

    @property
    def has_enough_games(self) -> bool:
        return enough_for_verdict(len(self.counted), self.rounds.distinct_games)

    @property
    def verdict(self) -> Verdict:
        if not self.has_enough_games:
            return "undecided"
        low, high = self.interval
        if self.sprt:
            # A test of "no worse than" can pass without showing any gain.
            is_better = self.accepted == "elo1" and (self.sprt.elo0 >= 0 or low > 0)
        else:
            is_better = low > 0
        return "better" if is_better else "worse" if high < 0 else "undecided"

    def add(self, game: GameRecord) -> None:
        self.rounds.add(game)
        while not self.is_over and (pair := self.rounds.take()):
            points = sum(map(points_of, pair))
            self.counts[round(2 * points)] += 1
            size, scores = self._clusters[pair[0].cluster]
            self._clusters[pair[0].cluster] = size + 1, scores + points / 2
            if len(self._clusters) < self.rounds.count:
                clusters = clusters_of(self._clusters.values(), pair_variance(self.counts))
                self._effect = design_effect([clusters])
            if self.sprt and self.has_enough_games:
                self.accepted = self.sprt.accepts(self.evidence)

    def by_board(self) -> dict[str, list[GameRecord]]:
        boards = defaultdict(list)
        for game in self.counted:
            boards[game.board_id].append(game)
        return boards


def record_of(games: list[GameRecord]) -> dict[str, int]:
    points = Counter(map(points_of, games))
    return {"wins": points[1], "draws": points[0.5], "losses": points[0]}


def points_of(game: GameRecord) -> float:
    """Return the new bot's points: 0, ½ or 1."""
    new, old = game.results
    return 0.5 if new.rank == old.rank else float(new.rank < old.rank)

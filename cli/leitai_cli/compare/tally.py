"""Adds up a comparison's games, and decides when they are enough."""

from collections import Counter, defaultdict
from typing import Literal

from leitai_cli.compare.evidence import Sprt, elo_interval
from leitai_cli.series.records import GameRecord
from leitai_ladder.maths.records import LEAST_GAMES

Verdict = Literal["better", "worse", "undecided"]


class Tally:
    """Pairs count whole and in their order, or short games would be heard before long ones."""

    def __init__(self, sprt: Sprt | None, most_games: int) -> None:
        self.sprt = sprt
        self.most_games = most_games
        self.counted: list[GameRecord] = []
        self.counts = [0] * 5
        self.accepted: Literal["elo0", "elo1"] | None = None
        self._played: dict[tuple[int, int], GameRecord] = {}

    @property
    def is_over(self) -> bool:
        return self.accepted is not None or len(self.counted) >= self.most_games

    @property
    def verdict(self) -> Verdict:
        if len(self.counted) < LEAST_GAMES:
            return "undecided"
        low, high = elo_interval(self.counts)
        if self.sprt:
            # A test of "no worse than" can pass without showing any gain.
            is_better = self.accepted == "elo1" and (self.sprt.elo0 >= 0 or low > 0)
        else:
            is_better = low > 0
        return "better" if is_better else "worse" if high < 0 else "undecided"

    def add(self, game: GameRecord) -> None:
        self._played[game.key] = game
        while not self.is_over:
            due = len(self.counted) // 2
            if (due, 0) not in self._played or (due, 1) not in self._played:
                return
            pair = self._played[due, 0], self._played[due, 1]
            self.counted += pair
            self.counts[round(2 * sum(map(points_of, pair)))] += 1
            if self.sprt and len(self.counted) >= LEAST_GAMES:
                self.accepted = self.sprt.accepts(self.counts)

    def by_board(self) -> dict[str, list[GameRecord]]:
        boards = defaultdict(list)
        for game in self.counted:
            boards[game.board].append(game)
        return boards


def record_of(games: list[GameRecord]) -> dict[str, int]:
    points = Counter(map(points_of, games))
    return {"wins": points[1], "draws": points[0.5], "losses": points[0]}


def points_of(game: GameRecord) -> float:
    """The new bot's: 0, ½ or 1."""
    new, old = game.showings
    return 0.5 if new.rank == old.rank else float(new.rank < old.rank)

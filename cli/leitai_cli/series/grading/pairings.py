"""The `Series` for grading: each submission plays only the baselines, all on the same starts."""

import math
from collections.abc import Sequence

from leitai_cli.series.play_games import Round
from leitai_cli.series.settings import NamedBoard
from leitai_cli.series.tournament.base import Tournament


class Gauntlet(Tournament):
    """Never stops early, so that no submission's games depend on how the others do."""

    def __init__(
        self, baselines: int, submissions: int, boards: Sequence[NamedBoard], games: int
    ) -> None:
        """The baselines are the run's first programs. Each pair plays at least `games` games."""
        self._baselines = baselines
        self._pairs = baselines * submissions
        share = math.ceil(games / len(boards))
        self._starts = [it for it in boards for _ in range(math.ceil(share / it.seats))]
        super().__init__(self._pairs * sum(board.seats for board in self._starts))

    @property
    def is_over(self) -> bool:
        return self.played == self.total

    def round(self, number: int) -> Round | None:
        """Every pair plays one start before any plays the next. A baseline has all other seats."""
        if number >= self._pairs * len(self._starts):
            return None
        start, pair = divmod(number, self._pairs)
        submission, baseline = divmod(pair, self._baselines)
        board = self._starts[start]
        bots = [self._baselines + submission, *[baseline] * (board.seats - 1)]
        return Round(board, bots, shares_start=pair > 0)

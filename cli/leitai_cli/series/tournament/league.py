"""The `Series` for a league, in which every bot meets every other."""

import math
from itertools import combinations

from leitai_cli.series.play_games import Round
from leitai_cli.series.records import GameRecord
from leitai_cli.series.rounds import RoundCounter
from leitai_cli.series.tournament.base import Tournament


class League(Tournament):
    def __init__(self, rounds: list[Round]) -> None:
        super().__init__(sum(each.board.seats for each in rounds))
        self.rounds = rounds
        bots = {bot for each in rounds for bot in each.bots}
        # Doubled, since the schedule only roughly cycles through the pairings.
        self.counted = RoundCounter(
            2 * math.comb(len(bots), 2) * len({each.board for each in rounds})
        )
        self._min_rounds = _rounds_to_cover(rounds)

    @property
    def stopped(self) -> str | None:
        """The reason for stopping before the last round, if any."""
        return (
            self.counted.stopped
            if self._min_rounds <= self.counted.count < len(self.rounds)
            else None
        )

    @property
    def is_over(self) -> bool:
        return self.counted.count == len(self.rounds) or self.stopped is not None

    def round(self, number: int) -> Round | None:
        return self.rounds[number] if number < len(self.rounds) else None

    def add(self, game: GameRecord) -> None:
        super().add(game)
        self.counted.add(game)
        while not self.is_over and self.counted.take():
            pass


def _rounds_to_cover(rounds: list[Round]) -> int:
    """Count the rounds until every pair has met, and every bot has played on every board."""
    first: dict[object, int] = {}
    for count, each in enumerate(rounds, 1):
        for what in (*combinations(sorted(each.bots), 2), *((each.board, it) for it in each.bots)):
            first.setdefault(what, count)
    return max(first.values())

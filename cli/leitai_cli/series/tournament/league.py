"""A league as a series: every bot meets every other."""

import math
from itertools import combinations

from leitai_cli.series.playing import Round
from leitai_cli.series.records import GameRecord
from leitai_cli.series.rounds import Rounds
from leitai_cli.series.tournament.games import Tournament


class League(Tournament):
    def __init__(self, rounds: list[Round]) -> None:
        super().__init__(sum(each.board.seats for each in rounds))
        self.rounds = rounds
        bots = {bot for each in rounds for bot in each.bots}
        # Twice, since the schedule only roughly takes its meetings in turn.
        self.counted = Rounds(2 * math.comb(len(bots), 2) * len({each.board for each in rounds}))
        self._least_rounds = _rounds_to_cover(rounds)

    @property
    def stopped(self) -> str | None:
        """Why it ended before its last round."""
        return (
            self.counted.stopped
            if self._least_rounds <= self.counted.count < len(self.rounds)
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
    """How many it takes for every pair to meet, and every bot to play on every board."""
    first: dict[object, int] = {}
    for count, each in enumerate(rounds, 1):
        for what in (*combinations(sorted(each.bots), 2), *((each.board, it) for it in each.bots)):
            first.setdefault(what, count)
    return max(first.values())

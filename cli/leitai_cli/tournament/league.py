"""A tournament as a series: all of its games are kept."""

import math
import time
from itertools import combinations

from leitai_cli.output import counted
from leitai_cli.series.playing import Round
from leitai_cli.series.records import GameRecord, Showing
from leitai_cli.series.rounds import Rounds


class League:
    def __init__(self, rounds: list[Round]) -> None:
        self.rounds = rounds
        self.total = sum(each.board.seats for each in rounds)
        bots = {bot for each in rounds for bot in each.bots}
        # Twice, since the schedule only roughly takes its meetings in turn.
        self.counted = Rounds(2 * math.comb(len(bots), 2) * len({each.board for each in rounds}))
        self._least_rounds = _rounds_to_cover(rounds)
        self._played = self._forfeits = 0
        self._first_told: tuple[float, int] | None = None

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
        self.counted.add(game)
        while not self.is_over and self.counted.take():
            pass
        self._played += 1
        self._forfeits += sum(each.forfeit is not None for each in game.showings)

    def so_far(self) -> tuple[str, int, int | None]:
        told = [f"{self._played:,} of {self.total:,} games"]
        if self._forfeits:
            told.append(counted(self._forfeits, "forfeit"))
        since, before = self._first_told = self._first_told or (time.monotonic(), self._played)
        if self._played - before >= 10:
            pace = (time.monotonic() - since) / (self._played - before)
            minutes = round(pace * (self.total - self._played) / 60)
            left = f"about {counted(minutes, 'minute')}" if minutes else "under a minute"
            told.append(f"{left} left")
        return ", ".join(told), self._played, self.total

    def name(self, number: int, seat: int) -> str:
        return _name(number, seat)

    def replay_path(self, game: GameRecord) -> str:
        return replay_path(game)

    def log_path(self, game: GameRecord, showing: Showing) -> str:
        return f"forfeits/{name_of(game)}-seat-{showing.seat}.log"


def _rounds_to_cover(rounds: list[Round]) -> int:
    """How many it takes for every pair to meet, and every bot to play on every board."""
    first: dict[object, int] = {}
    for count, each in enumerate(rounds, 1):
        for what in (*combinations(sorted(each.bots), 2), *((each.board, it) for it in each.bots)):
            first.setdefault(what, count)
    return max(first.values())


def name_of(game: GameRecord) -> str:
    return _name(*game.key)


def _name(number: int, shift: int) -> str:
    return f"game-{number + 1}-{shift + 1}"


def replay_path(game: GameRecord) -> str:
    return f"replays/{name_of(game)}.json.gz"

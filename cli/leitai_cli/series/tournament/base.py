"""The base class of a league and a gauntlet: a fixed number of games, with every replay kept."""

import time

from leitai_cli.output import counted
from leitai_cli.series.records import BotResult, GameRecord


class Tournament:
    """The part of a `Series` that counts progress and names files."""

    def __init__(self, total: int) -> None:
        self.total = total
        self.played = self._forfeits = 0
        self._first_report: tuple[float, int] | None = None

    def add(self, game: GameRecord) -> None:
        self.played += 1
        self._forfeits += sum(each.forfeit is not None for each in game.results)

    def progress(self) -> tuple[str, int, int | None]:
        parts = [f"{self.played:,} of {self.total:,} games"]
        if self._forfeits:
            parts.append(counted(self._forfeits, "forfeit"))
        since, before = self._first_report = self._first_report or (time.monotonic(), self.played)
        if self.played - before >= 10:
            pace = (time.monotonic() - since) / (self.played - before)
            minutes = round(pace * (self.total - self.played) / 60)
            left = f"about {counted(minutes, 'minute')}" if minutes else "under a minute"
            parts.append(f"{left} left")
        return ", ".join(parts), self.played, self.total

    @staticmethod
    def name(number: int, seat: int) -> str:
        return f"game-{number + 1}-{seat + 1}"

    @staticmethod
    def replay_path(game: GameRecord) -> str:
        return f"replays/{name_of(game)}.json.gz"

    @staticmethod
    def log_path(game: GameRecord, result: BotResult) -> str:
        return f"forfeits/{name_of(game)}-seat-{result.seat}.log"


def name_of(game: GameRecord) -> str:
    return Tournament.name(*game.key)

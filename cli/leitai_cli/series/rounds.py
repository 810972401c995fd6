"""Counts a series' games in whole rounds, and detects when more games would tell nothing."""

from collections import defaultdict
from typing import Literal

from leitai_cli.series.records import GameRecord

_MIN_STALE_ROUNDS = 10
_HOPELESS_ROUNDS = 2


class RoundCounter:
    """Counts rounds in their planned order, since order of finishing would favour short games."""

    def __init__(self, cycle: int) -> None:
        """`cycle` is the number of rounds in which every board and pairing comes up."""
        self.games: list[GameRecord] = []
        self.count = 0
        self.distinct_rounds = 0
        self._patience = max(_MIN_STALE_ROUNDS, cycle)
        self._waiting: dict[int, dict[int, GameRecord]] = defaultdict(dict)
        self._digests: set[str] = set()
        self._stale_rounds = 0
        self._has_any_finished = False

    @property
    def distinct_games(self) -> int:
        return len(self._digests)

    @property
    def stopped(self) -> Literal["forfeits", "repeats"] | None:
        if self.count >= _HOPELESS_ROUNDS and not self._has_any_finished:
            return "forfeits"
        return "repeats" if self._stale_rounds >= self._patience else None

    def add(self, game: GameRecord) -> None:
        number, seat = game.key
        self._waiting[number][seat] = game

    def take(self) -> list[GameRecord]:
        """Count the next round and return its games, or nothing if some have yet to end."""
        games = [game for _, game in sorted(self._waiting[self.count].items())]
        if not games or len(games) < games[0].seats:
            return []
        del self._waiting[self.count]
        self.count += 1
        self.games += games
        new = {game.digest for game in games} - self._digests
        self._digests |= new
        self.distinct_rounds += bool(new)
        self._stale_rounds = 0 if new else self._stale_rounds + 1
        self._has_any_finished |= any(not it.forfeit for game in games for it in game.results)
        return games

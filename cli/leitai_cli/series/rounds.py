"""Counts a series' games by whole rounds, and notices when more of them would be of no use."""

from collections import defaultdict
from typing import Literal

from leitai_cli.series.records import GameRecord

_LEAST_STALE_ROUNDS = 10
_HOPELESS_ROUNDS = 2


class Rounds:
    """Rounds count in their planned order, or short games would be heard before long ones."""

    def __init__(self, cycle: int) -> None:
        """Within `cycle` rounds, the series comes back to each of its boards and meetings."""
        self.games: list[GameRecord] = []
        self.count = 0
        self.distinct_rounds = 0
        self._patience = max(_LEAST_STALE_ROUNDS, cycle)
        self._waiting: dict[int, dict[int, GameRecord]] = defaultdict(dict)
        self._digests: set[str] = set()
        self._stale_rounds = 0
        self._has_any_stayed = False

    @property
    def distinct_games(self) -> int:
        return len(self._digests)

    @property
    def stopped(self) -> Literal["forfeits", "repeats"] | None:
        if self.count >= _HOPELESS_ROUNDS and not self._has_any_stayed:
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
        self._has_any_stayed |= any(not it.forfeit for game in games for it in game.showings)
        return games

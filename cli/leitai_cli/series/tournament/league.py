"""A league, in which every bot meets every other: its schedule of rounds, and its `Series`."""

import math
import sys
from collections.abc import Iterator, Sequence
from itertools import combinations
from random import Random

from leitai_cli.series.play_games import Round
from leitai_cli.series.records import GameRecord
from leitai_cli.series.rounds import RoundCounter
from leitai_cli.series.settings import NamedBoard
from leitai_cli.series.tournament.base import Tournament
from leitai_core.errors import LeitaiError
from leitai_core.rating.final import fixtures

MAX_GAMES = 100_000


class League(Tournament):
    def __init__(self, rounds: list[Round]) -> None:
        super().__init__(sum(each.board.seats for each in rounds))
        self.rounds = rounds
        bots = {bot for each in rounds for bot in each.bots}
        # Doubled, since the schedule only roughly cycles through the pairings.
        cycle = 2 * math.comb(len(bots), 2) * len({each.board for each in rounds})
        self.counted = RoundCounter(cycle)
        self._min_rounds = _rounds_to_cover(rounds)

    @property
    def stopped(self) -> str | None:
        """The reason for stopping before the last round, if any."""
        may_stop = self._min_rounds <= self.counted.count < len(self.rounds)
        return self.counted.stopped if may_stop else None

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


def check_size(bots: int, boards: Sequence[NamedBoard], games: int) -> None:
    each_board = math.comb(bots, 2) * games / len(boards)
    if sum(each_board / math.comb(min(it.seats, bots), 2) for it in boards) > MAX_GAMES:
        remedy = "Give fewer bots, or a lower --games." if bots > 2 else "Give a lower --games."
        raise LeitaiError("BAD_FLAGS", f"That takes over {MAX_GAMES:,} games. {remedy}")


def schedule(bots: int, boards: Sequence[NamedBoard], games: int, seed: int) -> list[Round]:
    """Split each pair's games evenly among the boards, and interleave the boards' rounds."""
    share, rng = math.ceil(games / len(boards)), Random(seed)
    timed: list[tuple[float, Round]] = []
    for board in boards:
        groups = list(_groups(bots, board.seats, share, rng))
        for place, group in enumerate(groups):
            # Otherwise the same bots would always have neighbouring seats.
            rng.shuffle(group)
            timed.append((place / len(groups), Round(board, group)))
    return [each for _, each in sorted(timed, key=lambda it: it[0])]


def _groups(bots: int, seats: int, games: int, rng: Random) -> Iterator[list[int]]:
    """Yield groups as a ladder's final would, skipping those whose pairs all have enough games."""
    lacking = dict.fromkeys(combinations(range(bots), 2), games)
    for _, group in fixtures(bots, [min(seats, bots)], sys.maxsize, rng):
        if pairs := [each for each in combinations(sorted(group), 2) if each in lacking]:
            yield group
        for pair in pairs:
            lacking[pair] -= seats
            if lacking[pair] <= 0:
                del lacking[pair]
        if not lacking:
            return

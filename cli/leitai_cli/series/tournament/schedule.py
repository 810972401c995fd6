"""Schedules a league's rounds: which bots meet, and on which board."""

import math
import sys
from collections.abc import Iterator, Sequence
from itertools import combinations
from random import Random

from leitai_cli.series.play_games import Round
from leitai_cli.series.settings import NamedBoard
from leitai_core.errors import LeitaiError
from leitai_core.rating.final import fixtures

MAX_GAMES = 100_000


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

"""Who plays whom, and where."""

import math
import sys
from collections.abc import Iterator, Sequence
from itertools import combinations
from random import Random

from leitai_cli.series.playing import Round
from leitai_cli.series.terms import NamedBoard
from leitai_core.errors import LeitaiError
from leitai_core.rating.final import fixtures

MOST_GAMES = 100_000


def check_size(bots: int, boards: Sequence[NamedBoard], games: int) -> None:
    each_board = math.comb(bots, 2) * games / len(boards)
    if sum(each_board / math.comb(min(it.seats, bots), 2) for it in boards) > MOST_GAMES:
        remedy = "Give fewer bots, or a lower --games." if bots > 2 else "Give a lower --games."
        raise LeitaiError("BAD_FLAGS", f"That takes over {MOST_GAMES:,} games. {remedy}")


def schedule(bots: int, boards: Sequence[NamedBoard], games: int, seed: int) -> list[Round]:
    """Each pair has an equal share of its games on each board. The boards go on side by side."""
    share, dice = math.ceil(games / len(boards)), Random(seed)
    timed: list[tuple[float, Round]] = []
    for board in boards:
        groups = list(_groups(bots, board.seats, share, dice))
        for place, group in enumerate(groups):
            # Or else the same bots would always be neighbours.
            dice.shuffle(group)
            timed.append((place / len(groups), Round(board, group)))
    return [each for _, each in sorted(timed, key=lambda it: it[0])]


def _groups(bots: int, seats: int, games: int, dice: Random) -> Iterator[list[int]]:
    """Those of an endless final, less any in which every pair has had its games."""
    lacking = dict.fromkeys(combinations(range(bots), 2), games)
    for _, group in fixtures(bots, [min(seats, bots)], sys.maxsize, dice):
        if pairs := [each for each in combinations(sorted(group), 2) if each in lacking]:
            yield group
        for pair in pairs:
            lacking[pair] -= seats
            if lacking[pair] <= 0:
                del lacking[pair]
        if not lacking:
            return

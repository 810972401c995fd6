"""How often equal bots get a false verdict, or an interval that misses their true strength.

The simulated results go through the same code that `compare`, `tournament` and a ladder use.

python -m benchmarks.verdicts [--runs N]
"""

import argparse
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from random import Random
from statistics import NormalDist, fmean

from leitai_cli.series.compare.tally import Tally
from leitai_cli.series.records import BotResult, GameRecord
from leitai_cli.series.settings import NamedBoard
from leitai_cli.series.tournament.league import schedule
from leitai_cli.series.tournament.standings import Standings
from leitai_core.rating.entry_stats import EntryStats, after_match
from leitai_core.rating.final import Result, fixtures, placings
from leitai_core.rating.ratings import START_MU
from leitai_core.rating.records import HeadToHead, Record, verdicts
from leitai_core.rating.sprt import Sprt

_Z = NormalDist().inv_cdf(0.975)


@dataclass
class EqualBots:
    """Deterministic, equal bots. Each has a random skill on each board, and the higher wins."""

    rng: Random
    boards: int | None
    """None for a new board in every round."""
    repeat: bool = False
    """Whether a board's games are alike move for move, and not only in their result."""

    def __post_init__(self) -> None:
        self._skill = cache(lambda bot, board: self.rng.random())

    def board(self, number: int) -> int:
        return number % self.boards if self.boards else number

    def round(self, number: int, bots: list[int], board: int) -> Iterator[GameRecord]:
        first_wins = self._skill(bots[0], board) > self._skill(bots[1], board)
        for seat in (0, 1):
            one, other = (
                BotResult(bots[0], seat, 2 - first_wins),
                BotResult(bots[1], 1 - seat, 1 + first_wins),
            )
            digest = str((board if self.repeat else number, bots[seat], bots[1 - seat]))
            yield GameRecord(number, str(board), str(board), str(board), digest, 2, [one, other])


Errors = tuple[float | None, float]
"""The shares of verdicts that were false, and of intervals that missed."""


def compare(bots: EqualBots, games: int | None = None) -> Errors:
    tally = Tally(None if games else Sprt(0, 50), games or 2000, bots.boards or 1)
    while not tally.is_over:
        number = tally.rounds.count
        for game in bots.round(number, [0, 1], bots.board(number)):
            tally.add(game)
    low, high = tally.interval
    return tally.verdict != "undecided", not low <= 0 <= high


def _league(bots: EqualBots, size: int) -> Standings:
    boards = [NamedBoard(str(number), 2, "") for number in range(bots.boards or 1)]
    rounds = schedule(size, boards, 20, bots.rng.getrandbits(32))
    games = [
        game
        for number, each in enumerate(rounds)
        for game in bots.round(number, each.bots, int(each.board.name) if bots.boards else number)
    ]
    return Standings([str(bot) for bot in range(size)], games)


def tournament(bots: EqualBots, size: int = 4) -> Errors:
    """Count a tournament as wrong if any of its pairs has a false verdict."""
    standings = _league(bots, size)
    missed = [not row.elo_interval[0] <= 0 <= row.elo_interval[1] for row in standings.rows]
    return any(each != "undecided" for each in standings.verdicts.values()), fmean(missed)


def final(bots: EqualBots, size: int = 2) -> Errors:
    """Count a verdict as false if a finalist's range of ranks misses its true rank.

    The finalists are equal, so their true ranks are taken to be their order of entry.
    """
    planned = fixtures(size, [2] * (bots.boards or 1), 40, bots.rng)
    results = [
        Result([(each.bot, each.rank) for each in game.results], game.cluster, game.digest)
        for number, (board, pair) in enumerate(planned)
        for game in bots.round(number, pair, board)
    ]
    table = placings(size, results)
    if size == 2:
        is_false = float(table[0].rank_worst == 1)
    else:
        is_false = fmean(not it.rank_best <= it.finalist + 1 <= it.rank_worst for it in table)
    return is_false, fmean(abs(it.rating.mu - START_MU) > _Z * it.rating.sigma for it in table)


def head_to_head(bots: EqualBots, pairings: int = 100) -> Errors:
    record, seen = HeadToHead(), set()
    for number in range(pairings):
        for game in bots.round(number, [0, 1], bots.rng.randrange(bots.boards or 10**9)):
            one, other = game.results
            result = Record.of(one.rank, [other.rank])
            record = record.after(result, game.cluster, is_repeat=game.digest in seen)
            seen.add(game.digest)
    low, high = record.interval
    return verdicts([record]) != ["undecided"], not low <= 0.5 <= high


def ratings(bots: EqualBots, size: int = 6, pairings: int = 300) -> Errors:
    forms, seen = [EntryStats()] * size, set()
    for number in range(pairings):
        pair = bots.rng.sample(range(size), 2)
        for game in bots.round(number, pair, bots.rng.randrange(bots.boards or 10**9)):
            before, ranks = [forms[bot] for bot in pair], [each.rank for each in game.results]
            after = after_match(before, ranks, game.cluster, is_repeat=game.digest in seen)
            forms[pair[0]], forms[pair[1]] = after
            seen.add(game.digest)
    level = fmean(form.shown.mu for form in forms)
    return None, fmean(abs(it.shown.mu - level) > _Z * it.shown.sigma for it in forms)


def error_rates(
    judge: Callable[[EqualBots], Errors], boards: int | None, runs: int, *, repeat: bool = False
) -> Errors:
    errors = [judge(EqualBots(Random(run), boards, repeat)) for run in range(runs)]
    judged = [false for false, _ in errors if false is not None]
    return fmean(judged) if judged else None, fmean(missed for _, missed in errors)


_JUDGES: dict[str, tuple[Callable[[EqualBots], Errors], int | None]] = {
    "`compare`": (compare, None),
    "`compare --games 100`": (partial(compare, games=100), None),
    "`tournament` of 4": (tournament, None),
    "`tournament` of 12": (partial(tournament, size=12), None),
    "head-to-head, 200 games": (head_to_head, 25),
    "ratings of 6, 200 games each": (ratings, 25),
    "ratings of 2, 200 games each": (partial(ratings, size=2, pairings=100), 25),
    "a final of 2": (final, 10),
    "a final of 8": (partial(final, size=8), 10),
}
"""Each way of judging bots, with its default number of boards."""


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--runs", type=int, default=1000)
    runs = parser.parse_args().runs
    print("False verdicts / missed intervals. The nominal rate of each is 5%.\n")
    print("| | by default | on 2 boards | on 2, repeating | on 5 | on 12 |")
    print("| --- | --- | --- | --- | --- | --- |")
    for name, (judge, usual) in _JUDGES.items():
        cases = [(usual, False), (2, False), (2, True), (5, False), (12, False)]
        rates = [error_rates(judge, boards, runs, repeat=repeat) for boards, repeat in cases]
        cells = [" / ".join(f"{it:.1%}" for it in each if it is not None) for each in rates]
        print(f"| {name} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()

"""Computes a league's standings from its games: ratings, ranks and head-to-head verdicts."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import permutations

from leitai_cli.series.records import GameRecord, count_failures
from leitai_core.rating.final import Result, placings
from leitai_core.rating.ratings import SCALE, START_MU
from leitai_core.rating.records import MIN_GAMES, Z_95, HeadToHead, Record, Verdict, verdicts

_ELO_PER_MU = 400 / math.log(10) / SCALE
_MIN_BOARDS = 6
"""On fewer, but more than one, not even winning every game is significant."""


@dataclass(frozen=True)
class Row:
    bot: int
    name: str
    rank: int
    rank_interval: tuple[int, int] | None
    """None if any pair has had too few games."""
    elo: float
    """Relative to the mean of all the bots."""
    elo_interval: tuple[float, float]
    games: int
    distinct_games: int
    record: Record
    """It counts a result against each opponent in each game."""
    failures: dict[str, int]


class Standings:
    def __init__(
        self,
        names: Sequence[str],
        games: Iterable[GameRecord],
        stopped: str | None = None,
        board: str | None = None,
    ) -> None:
        """`board` names the only board played, if the user chose one."""
        self.stopped = stopped
        self._where = f" on {board}" if board else ""
        # Sorted, so that not even rounding depends on which game ended first.
        self.games = sorted(games, key=lambda each: each.key)
        self.distinct_games = len({game.digest for game in self.games})
        met: dict[tuple[int, int], list[tuple[GameRecord, Record]]] = {
            pair: [] for pair in permutations(range(len(names)), 2)
        }
        self.boards: dict[str, dict[int, Record]] = defaultdict(lambda: defaultdict(Record))
        """Records by board name, then by bot. Generated boards of one seat count share a name."""
        self.board_ids: dict[str, dict[int, Record]] = defaultdict(lambda: defaultdict(Record))
        for game in self.games:
            for one, other in permutations(game.results, 2):
                record = Record.of(one.rank, [other.rank])
                met[one.bot, other.bot].append((game, record))
                self.boards[game.board][one.bot] += record
                self.board_ids[game.board_id][one.bot] += record
        self.pairs = {pair: _head_to_head(games) for pair, games in met.items()}
        self.fewest_games = min(each.games for each in self.pairs.values())
        self.rows = self._rate(names)
        self.verdicts = self._judge()

    @property
    def has_enough_games(self) -> bool:
        return self.fewest_games >= MIN_GAMES

    @property
    def conclusion(self) -> str:
        first, *others = self.rows
        if not self.has_enough_games:
            return f"No winner: that takes at least {MIN_GAMES} games for each pair."
        rivals = [it.name for it in others if self.verdicts[first.bot, it.bot] != "stronger"]
        if not rivals:
            beaten = others[0].name if len(others) == 1 else "each of the others"
            return f"{first.name} is stronger than {beaten}{self._where}."
        listed = " or ".join(rivals) if len(rivals) <= 2 else f"{len(rivals)} of the others"
        text = f"No clear winner: {first.name} is not shown to be stronger than {listed}."
        if 1 < (boards := len({game.cluster for game in self.games})) < _MIN_BOARDS:
            text += f" {boards} boards are too few for that: give more, or leave --board out."
        return text

    def _judge(self) -> dict[tuple[int, int], Verdict]:
        # Both orders of each pair are there, which changes no verdict.
        together = dict(zip(self.pairs, verdicts([*self.pairs.values()]), strict=True))
        first, *others = (row.bot for row in self.rows)
        alone = {pair: verdicts([it])[0] for pair, it in self.pairs.items() if first in pair}
        # That one bot beats all others is a single claim, so its pairs need no correction for
        # multiple comparisons.
        is_winner = all(alone[first, other] == "stronger" for other in others)
        return together | alone if is_winner else together

    def _rate(self, names: Sequence[str]) -> list[Row]:
        results = [
            Result([(each.bot, each.rank) for each in game.results], game.cluster, game.digest)
            for game in self.games
        ]
        rows = []
        for each in placings(len(names), results):
            elo = (each.rating.mu - START_MU) * _ELO_PER_MU
            margin = each.rating.sigma * _ELO_PER_MU * Z_95
            row = Row(
                bot=each.finalist,
                name=names[each.finalist],
                rank=each.rank,
                rank_interval=(each.rank_best, each.rank_worst) if self.has_enough_games else None,
                elo=elo,
                elo_interval=(elo - margin, elo + margin),
                games=each.games,
                distinct_games=each.games - each.repeats,
                record=each.record,
                failures=count_failures(self.games, each.finalist),
            )
            rows.append(row)
        return rows


def _head_to_head(games: Sequence[tuple[GameRecord, Record]]) -> HeadToHead:
    clusters: dict[str, Record] = defaultdict(Record)
    for game, record in games:
        clusters[game.cluster] += record
    total, distinct = sum(clusters.values(), Record()), {game.digest for game, _ in games}
    return HeadToHead(total.wins, total.draws, total.losses, clusters, len(games) - len(distinct))

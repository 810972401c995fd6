"""An entry's rating and record, and how a match updates them, live or when ratings are rebuilt."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import permutations
from typing import Any, Self

from leitai_core.rating.ratings import Rating, rate
from leitai_core.rating.records import Record


@dataclass(frozen=True)
class EntryStats:
    rating: Rating = field(default_factory=Rating)
    """The rating as if no two games shared a board. `shown` corrects for that."""
    record: Record = field(default_factory=Record)
    games: int = 0
    version_games: int = 0
    repeats: int = 0
    boards: Mapping[str, int] = field(default_factory=dict)
    """How many games it has played on each board, without repeats."""

    @classmethod
    def of(cls, entry: Any) -> Self:
        """Read a database row that was written from `columns`."""
        rating, record = (
            Rating(entry.mu, entry.sigma),
            Record(entry.wins, entry.draws, entry.losses),
        )
        return cls(rating, record, entry.games, entry.version_games, entry.repeats, entry.boards)

    @property
    def shown(self) -> Rating:
        return self.rating.on_boards(self.boards.values())

    def columns(self) -> dict[str, object]:
        rest = {
            name: getattr(self, name) for name in ("games", "version_games", "repeats", "boards")
        }
        return vars(self.rating) | vars(self.record) | rest | {"rating": self.shown.conservative}

    def with_new_version(self) -> Self:
        return replace(self, rating=self.rating.of_new_version(), version_games=0)


def after_match(
    before: Sequence[EntryStats], ranks: Sequence[int], board: str | None, *, is_repeat: bool
) -> list[EntryStats]:
    """Return each seat's new stats. A repeated game is recorded, but changes no rating."""
    ratings = [stats.rating for stats in before]
    if not is_repeat:
        ratings = rate(ratings, ranks)

    def boards_of(stats: EntryStats) -> Mapping[str, int]:
        if board is None or is_repeat:
            return stats.boards
        return {**stats.boards, board: stats.boards.get(board, 0) + 1}

    return [
        EntryStats(
            ratings[seat],
            stats.record + Record.of(ranks[seat], [*ranks[:seat], *ranks[seat + 1 :]]),
            stats.games + 1,
            stats.version_games + 1,
            stats.repeats + is_repeat,
            boards_of(stats),
        )
        for seat, stats in enumerate(before)
    ]


def pairwise_records(
    entries: Sequence[int], ranks: Sequence[int]
) -> Iterator[tuple[tuple[int, int], Record]]:
    """Yield each entry's record against each of its opponents in one match."""
    for (entry, rank), (opponent, their_rank) in permutations(zip(entries, ranks, strict=True), 2):
        yield (entry, opponent), Record.of(rank, [their_rank])

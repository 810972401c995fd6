"""All that results do to an entry. Rating a match and rebuilding a season both come here."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import permutations
from typing import Any, Self

from leitai_ladder.maths.ratings import Rating, rate
from leitai_ladder.maths.records import Record


@dataclass(frozen=True)
class Form:
    rating: Rating = field(default_factory=Rating)
    record: Record = field(default_factory=Record)
    games: int = 0
    version_games: int = 0

    @classmethod
    def of(cls, entry: Any) -> Self:
        """From a row that has its `columns`."""
        record = Record(entry.wins, entry.draws, entry.losses)
        return cls(Rating(entry.mu, entry.sigma), record, entry.games, entry.version_games)

    def columns(self) -> dict[str, float]:
        counts = {"games": self.games, "version_games": self.version_games}
        return vars(self.rating) | vars(self.record) | counts | {"rating": self.rating.cautious}

    def with_new_version(self) -> Self:
        return replace(self, rating=self.rating.of_new_version(), version_games=0)


def after_match(before: Sequence[Form], ranks: Sequence[int]) -> list[Form]:
    """All three are by seat."""
    ratings = rate([form.rating for form in before], ranks)
    return [
        Form(
            ratings[seat],
            form.record + Record.of(ranks[seat], [*ranks[:seat], *ranks[seat + 1 :]]),
            form.games + 1,
            form.version_games + 1,
        )
        for seat, form in enumerate(before)
    ]


def meetings_in(
    entries: Sequence[int], ranks: Sequence[int]
) -> Iterator[tuple[tuple[int, int], Record]]:
    """Each entry's record against each other, in one match."""
    for (entry, rank), (opponent, their_rank) in permutations(zip(entries, ranks, strict=True), 2):
        yield (entry, opponent), Record.of(rank, [their_rank])

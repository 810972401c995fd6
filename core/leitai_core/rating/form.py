"""All that results do to an entry. Rating a match and rebuilding a season both come here."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import permutations
from typing import Any, Self

from leitai_core.rating.ratings import Rating, rate
from leitai_core.rating.records import Record


@dataclass(frozen=True)
class Form:
    rating: Rating = field(default_factory=Rating)
    """As if every game had a board of its own."""
    record: Record = field(default_factory=Record)
    games: int = 0
    version_games: int = 0
    repeats: int = 0
    boards: Mapping[str, int] = field(default_factory=dict)
    """How many of its games that were no repeats each board has had."""

    @classmethod
    def of(cls, entry: Any) -> Self:
        """From a row that has its `columns`."""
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
        return vars(self.rating) | vars(self.record) | rest | {"rating": self.shown.cautious}

    def with_new_version(self) -> Self:
        return replace(self, rating=self.rating.of_new_version(), version_games=0)


def after_match(
    before: Sequence[Form], ranks: Sequence[int], board: str | None, *, is_repeat: bool
) -> list[Form]:
    """By seat. A repeat goes into the record, and moves no rating."""
    ratings = [form.rating for form in before]
    if not is_repeat:
        ratings = rate(ratings, ranks)

    def boards_of(form: Form) -> Mapping[str, int]:
        if board is None or is_repeat:
            return form.boards
        return {**form.boards, board: form.boards.get(board, 0) + 1}

    return [
        Form(
            ratings[seat],
            form.record + Record.of(ranks[seat], [*ranks[:seat], *ranks[seat + 1 :]]),
            form.games + 1,
            form.version_games + 1,
            form.repeats + is_repeat,
            boards_of(form),
        )
        for seat, form in enumerate(before)
    ]


def meetings_in(
    entries: Sequence[int], ranks: Sequence[int]
) -> Iterator[tuple[tuple[int, int], Record]]:
    """Each entry's record against each other, in one match."""
    for (entry, rank), (opponent, their_rank) in permutations(zip(entries, ranks, strict=True), 2):
        yield (entry, opponent), Record.of(rank, [their_rank])

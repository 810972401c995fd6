"""A comparison as a series: which games it plays, and which it keeps."""

from leitai_cli.series.compare.report import so_far
from leitai_cli.series.compare.tally import Tally, points_of
from leitai_cli.series.compare.terms import ComparisonTerms
from leitai_cli.series.playing import Round
from leitai_cli.series.records import GameRecord, Showing


class Comparison:
    def __init__(self, terms: ComparisonTerms) -> None:
        self.terms = terms
        self.tally = Tally(terms.sprt, terms.most_games, len(terms.boards))

    @property
    def is_over(self) -> bool:
        return self.tally.is_over

    def round(self, number: int) -> Round | None:
        board = self.terms.boards[number % len(self.terms.boards)]
        return Round(board, [0, 1]) if 2 * number < self.terms.most_games else None

    def add(self, game: GameRecord) -> None:
        self.tally.add(game)

    def so_far(self) -> tuple[str, int, int | None]:
        total = None if self.terms.sprt else self.terms.most_games
        return so_far(self.tally), len(self.tally.counted), total

    def name(self, number: int, seat: int) -> str:
        return f"pair-{number + 1}-seat-{seat}"

    def replay_path(self, game: GameRecord) -> str | None:
        is_lost = points_of(game) == 0 or game.showings[0].forfeit
        return f"lost/{self.name(*game.key)}.json.gz" if is_lost else None

    def log_path(self, game: GameRecord, showing: Showing) -> str:
        return f"forfeits/{self.name(*game.key)}-{('new', 'old')[showing.bot]}.log"

    @property
    def lost_replays(self) -> list[str]:
        return [path for game in self.tally.counted if (path := self.replay_path(game))]

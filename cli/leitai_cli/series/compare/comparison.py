"""The `Series` for `leitai compare`: pairs of games, keeping the replays that the new bot lost."""

from leitai_cli.series.compare.report import format_progress
from leitai_cli.series.compare.settings import ComparisonSettings
from leitai_cli.series.compare.tally import Tally, points_of
from leitai_cli.series.play_games import Round
from leitai_cli.series.records import BotResult, GameRecord


class Comparison:
    def __init__(self, settings: ComparisonSettings) -> None:
        self.settings = settings
        self.tally = Tally(settings.sprt, settings.most_games, len(settings.boards))

    @property
    def is_over(self) -> bool:
        return self.tally.is_over

    def round(self, number: int) -> Round | None:
        board = self.settings.boards[number % len(self.settings.boards)]
        return Round(board, [0, 1]) if 2 * number < self.settings.most_games else None

    def add(self, game: GameRecord) -> None:
        self.tally.add(game)

    def progress(self) -> tuple[str, int, int | None]:
        total = None if self.settings.sprt else self.settings.most_games
        return format_progress(self.tally), len(self.tally.counted), total

    def name(self, number: int, seat: int) -> str:
        return f"pair-{number + 1}-seat-{seat}"

    def replay_path(self, game: GameRecord) -> str | None:
        file = f"{self.name(*game.key)}.json.gz"
        if self.settings.keep_replays:
            return f"replays/{file}"
        return f"lost/{file}" if _is_lost(game) else None

    def log_path(self, game: GameRecord, result: BotResult) -> str:
        return f"forfeits/{self.name(*game.key)}-{('new', 'old')[result.bot]}.log"

    @property
    def lost_replays(self) -> list[str]:
        lost = filter(_is_lost, self.tally.counted)
        return [path for game in lost if (path := self.replay_path(game))]


def _is_lost(game: GameRecord) -> bool:
    return points_of(game) == 0 or bool(game.results[0].forfeit)

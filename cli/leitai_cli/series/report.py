"""Report text that `compare` and `tournament` share: early stops, and bots' failures."""

from collections.abc import Sequence
from pathlib import Path

from leitai_cli.output import report, report_table, say
from leitai_cli.series.records import GameRecord, count_failures

STOP_MESSAGES = {
    "forfeits": "It stopped early: every bot forfeited every game.",
    "repeats": "It stopped early: the bots only repeat the same games, which count once.",
}


def signed(elo: float) -> str:
    return f"{round(elo):+d}" if round(elo) else "0"


def report_failures(names: Sequence[str], games: Sequence[GameRecord], folder: Path) -> None:
    failures = [count_failures(games, bot) for bot in range(len(names))]
    if any(count for each in failures for count in each.values()):
        report("", "These count in the result, and may be its cause:")
        rows = [(name, *each.values()) for name, each in zip(names, failures, strict=True)]
        report_table(["bot", *(each.replace("_", " ") for each in failures[0])], rows)
        if any(each["forfeits"] for each in failures):
            report(*_first_forfeits(names, games))
            report(f"What a bot last printed is in {folder / 'forfeits'}.")


def say_failures(names: Sequence[str], games: Sequence[GameRecord], stopped: str | None) -> None:
    """Print the early stop and the forfeits to standard error, to accompany a JSON report."""
    if stopped in STOP_MESSAGES:
        say(STOP_MESSAGES[stopped])
    say(*_first_forfeits(names, games))


def _first_forfeits(names: Sequence[str], games: Sequence[GameRecord]) -> list[str]:
    causes = {it.bot: it.cause for game in reversed(games) for it in game.results if it.forfeit}
    return [f"{names[bot]} forfeited: {cause}" for bot, cause in sorted(causes.items())]

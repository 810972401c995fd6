"""What every series reports."""

from collections.abc import Sequence
from pathlib import Path

from leitai_cli.output import report, report_table, say
from leitai_cli.series.records import GameRecord, troubles_of

STOPS = {
    "forfeits": "It stopped early: every bot forfeited every game.",
    "repeats": "It stopped early: the bots only repeat the same games, which count once.",
}


def signed(elo: float) -> str:
    return f"{round(elo):+d}" if round(elo) else "0"


def report_troubles(names: Sequence[str], games: Sequence[GameRecord], folder: Path) -> None:
    troubles = [troubles_of(games, bot) for bot in range(len(names))]
    if any(count for each in troubles for count in each.values()):
        report("", "These count in the result, and may be its cause:")
        rows = [(name, *each.values()) for name, each in zip(names, troubles, strict=True)]
        report_table(["bot", *(each.replace("_", " ") for each in troubles[0])], rows)
        if any(each["forfeits"] for each in troubles):
            report(*_first_forfeits(names, games))
            report(f"What a bot last printed is in {folder / 'forfeits'}.")


def say_troubles(names: Sequence[str], games: Sequence[GameRecord], stopped: str | None) -> None:
    """Beside a report in JSON."""
    say(*([STOPS[stopped]] if stopped in STOPS else []), *_first_forfeits(names, games))


def _first_forfeits(names: Sequence[str], games: Sequence[GameRecord]) -> list[str]:
    causes = {it.bot: it.cause for game in reversed(games) for it in game.showings if it.forfeit}
    return [f"{names[bot]} forfeited: {cause}" for bot, cause in sorted(causes.items())]

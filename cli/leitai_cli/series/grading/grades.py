"""Computes each submission's grade from its games against the baselines."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from leitai_cli.output import counted
from leitai_cli.series.records import GameRecord, Submission, count_failures
from leitai_cli.series.tournament.base import Tournament
from leitai_core.rating.records import Record

Status = Literal["ok", "forfeited", "build_failed", "invalid"]


@dataclass(frozen=True)
class Grade:
    submission: Submission
    against: list[Record]
    """By baseline."""
    failures: dict[str, int]
    baseline_forfeits: int
    """The number of its games in which a baseline forfeited."""
    cause: str
    """Why it was rejected, or else why it first forfeited."""
    log: str
    """The log that explains the cause, as a path in the run's folder."""

    @property
    def record(self) -> Record:
        return sum(self.against, Record())

    @property
    def status(self) -> Status:
        is_all_forfeits = self.failures["forfeits"] == self.record.games
        return self.submission.rejected or ("forfeited" if is_all_forfeits else "ok")


class Grades:
    def __init__(
        self,
        baselines: Sequence[str],
        submissions: Sequence[Submission],
        games: Iterable[GameRecord],
    ) -> None:
        self.baselines = baselines
        self.games = sorted(games, key=lambda each: each.key)
        own: dict[int | None, list[GameRecord]] = defaultdict(list)
        for game in self.games:
            own[game.results[0].bot].append(game)
        self.rows = [_grade(each, own[each.bot], len(baselines)) for each in submissions]

    @property
    def conclusion(self) -> str:
        counts = Counter(each.status for each in self.rows)
        labels: dict[Status, str] = {
            "ok": "ok",
            "forfeited": "forfeited every game",
            "build_failed": "failed to build",
            "invalid": "invalid",
        }
        parts = [
            f"{counts[status]:,} {label}" for status, label in labels.items() if counts[status]
        ]
        return f"{counted(len(self.rows), 'submission')}: {', '.join(parts)}."

    @property
    def warnings(self) -> list[str]:
        """A line for each baseline that forfeited, which flatters its opponents."""
        causes: dict[int, list[str]] = defaultdict(list)
        for game in self.games:
            if first := next((each for each in game.results[1:] if each.forfeit), None):
                causes[first.bot].append(first.cause)
        return [
            f"The baseline {self.baselines[bot]} forfeited {counted(len(reasons), 'game')}, "
            f"which may have raised some scores: {reasons[0]}"
            for bot, reasons in sorted(causes.items())
        ]


def score_of(record: Record) -> float | None:
    """Return the score, or None if there are no games: failing to play is not a score of 0."""
    return record.score if record.games else None


def _grade(submission: Submission, games: Sequence[GameRecord], baselines: int) -> Grade:
    against = [Record()] * baselines
    for game in games:
        own, *copies = game.results
        # Against the best copy alone, so that a game has one result however many seats it has.
        against[copies[0].bot] += Record.of(own.rank, [min(each.rank for each in copies)])
    cause, log = submission.cause, submission.log
    if first := next((game for game in games if game.results[0].forfeit), None):
        cause, log = first.results[0].cause, Tournament.log_path(first, first.results[0])
    return Grade(
        submission=submission,
        against=against,
        failures=count_failures(games, submission.bot or 0),
        baseline_forfeits=sum(any(it.forfeit for it in game.results[1:]) for game in games),
        cause=cause,
        log=log,
    )

"""What `leitai tournament --against` prints at the end, and puts in its CSV."""

import re

from leitai_cli.output import counted, report, report_json, report_table, say
from leitai_cli.series.runs import Run
from leitai_cli.series.terms import as_unicode, told_apart
from leitai_cli.series.tournament.formatting import percent, results
from leitai_cli.series.tournament.grading.grades import Grade, Grades, score_of
from leitai_cli.series.tournament.page import PAGE
from leitai_cli.series.tournament.sheet import Row
from leitai_cli.series.tournament.terms import TournamentTerms
from leitai_core.rating.records import Record
from leitai_core.text import plain


def report_as_json(run: Run[TournamentTerms], grades: Grades) -> None:
    say(*grades.warnings)
    submissions = [
        {
            **_fields(run, grade),
            "against": [
                {"name": name, **_counts(record)}
                for name, record in zip(grades.baselines, grade.against, strict=True)
            ],
        }
        for grade in grades.rows
    ]
    report_json(
        {
            "games": len(grades.games),
            "baselines": [
                {"name": name, "bot": typed}
                for name, typed in zip(grades.baselines, run.plan.terms.baselines, strict=True)
            ],
            "submissions": submissions,
            "seed": run.plan.seed,
            "folder": str(run.folder),
            "report": str(run.folder / PAGE),
        }
    )


def sheet_rows(run: Run[TournamentTerms], grades: Grades) -> list[Row]:
    # Headings are written as they are, so they keep nothing that could start a formula.
    headings = told_apart([re.sub(r"[^\w.]+", "_", f"score_vs_{it}") for it in grades.baselines])
    rows = []
    for grade in grades.rows:
        scores = dict(zip(headings, map(score_of, grade.against), strict=True))
        rows.append({**_summary(grade), **scores, **_details(run, grade)})
    return rows


def _fields(run: Run[TournamentTerms], grade: Grade) -> Row:
    return {**_summary(grade), **_details(run, grade)}


def _summary(grade: Grade) -> Row:
    return {"name": grade.submission.name, "status": grade.status, **_counts(grade.record)}


def _details(run: Run[TournamentTerms], grade: Grade) -> Row:
    return {
        **grade.troubles,
        "baseline_forfeits": grade.baseline_forfeits,
        "cause": plain(grade.cause) or None,
        "log": as_unicode([str(run.folder / grade.log)])[0] if grade.log else None,
        "bot": grade.submission.path,
    }


def _counts(record: Record) -> Row:
    return {
        "games": record.games,
        "wins": record.wins,
        "draws": record.draws,
        "losses": record.losses,
        "score": score_of(record),
    }


def report_in_words(run: Run[TournamentTerms], grades: Grades) -> None:
    report(grades.conclusion, f"{counted(len(grades.games), 'game')} (seed {run.plan.seed}).", "")
    # With one baseline, its column would repeat the score.
    apart = grades.baselines if len(grades.baselines) > 1 else []
    report_table(
        ["submission", "status", "won-drawn-lost", "forfeits", "score", *apart],
        [
            (
                *(it.submission.name, it.status, results(it.record), it.troubles["forfeits"]),
                *map(_score, [it.record, *it.against[: len(apart)]]),
            )
            for it in grades.rows
        ],
    )
    if causes := [f"{it.submission.name}: {it.cause}" for it in grades.rows if it.cause]:
        report("", *causes)
    if warnings := grades.warnings:
        report("", *warnings)
    report("", f"Scores and replays: {run.folder / PAGE}")


def _score(record: Record) -> str:
    return f"{percent(record.score) if record.games else '-':>5}"

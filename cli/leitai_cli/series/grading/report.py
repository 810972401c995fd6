"""Formats the grades of `leitai tournament --against` as text, JSON, CSV rows and HTML."""

import re

from leitai_cli.output import counted, report, report_json, report_table, say
from leitai_cli.series.grading.grades import Grade, Grades, score_of
from leitai_cli.series.run_folder import Run
from leitai_cli.series.settings import unique_names, valid_unicode
from leitai_cli.series.tournament.csv_file import Row
from leitai_cli.series.tournament.formatting import percent, result_counts, won_drawn_lost
from leitai_cli.series.tournament.page import PAGE, write_page
from leitai_cli.series.tournament.settings import TournamentSettings
from leitai_core.local.catalogue import Game
from leitai_core.rating.records import Record
from leitai_core.text import plain


def report_as_json(run: Run[TournamentSettings], grades: Grades) -> None:
    say(*grades.warnings)
    submissions = [
        {
            **_summary(grade),
            **_details(run, grade),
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
                for name, typed in zip(grades.baselines, run.plan.settings.baselines, strict=True)
            ],
            "submissions": submissions,
            "seed": run.plan.seed,
            "folder": str(run.folder),
            "report": str(run.folder / PAGE),
        }
    )


async def write_grades_page(game: Game, run: Run[TournamentSettings], grades: Grades) -> None:
    names = dict(enumerate(grades.baselines))
    names |= {each.bot: each.name for each in run.plan.submissions if each.bot is not None}
    await write_page(game, run, "grades.html", grades.games, grades=grades, names=names)


def csv_rows(run: Run[TournamentSettings], grades: Grades) -> list[Row]:
    # Headings are not escaped, so remove anything that could start a spreadsheet formula.
    headings = unique_names([re.sub(r"[^\w.]+", "_", f"score_vs_{it}") for it in grades.baselines])
    rows = []
    for grade in grades.rows:
        scores = dict(zip(headings, map(score_of, grade.against), strict=True))
        rows.append({**_summary(grade), **scores, **_details(run, grade)})
    return rows


def _summary(grade: Grade) -> Row:
    return {"name": grade.submission.name, "status": grade.status, **_counts(grade.record)}


def _details(run: Run[TournamentSettings], grade: Grade) -> Row:
    return {
        **grade.failures,
        "baseline_forfeits": grade.baseline_forfeits,
        "cause": plain(grade.cause) or None,
        "log": valid_unicode([str(run.folder / grade.log)])[0] if grade.log else None,
        "bot": grade.submission.path,
    }


def _counts(record: Record) -> Row:
    return {"games": record.games, **result_counts(record), "score": score_of(record)}


def report_as_text(run: Run[TournamentSettings], grades: Grades) -> None:
    report(grades.conclusion, f"{counted(len(grades.games), 'game')} (seed {run.plan.seed}).", "")
    # With one baseline, its column would repeat the score.
    apart = grades.baselines if len(grades.baselines) > 1 else []
    rows = [
        [it.submission.name, it.status, won_drawn_lost(it.record), it.failures["forfeits"]]
        + [_score(record) for record in (it.record, *it.against[: len(apart)])]
        for it in grades.rows
    ]
    report_table(["submission", "status", "won-drawn-lost", "forfeits", "score", *apart], rows)
    if causes := [f"{it.submission.name}: {it.cause}" for it in grades.rows if it.cause]:
        report("", *causes)
    if warnings := grades.warnings:
        report("", *warnings)
    report("", f"Scores and replays: {run.folder / PAGE}")


def _score(record: Record) -> str:
    return f"{percent(record.score) if record.games else '-':>5}"

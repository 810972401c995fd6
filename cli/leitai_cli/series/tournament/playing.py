"""Takes a tournament from its terms to its reports, as a league or against baselines."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from leitai_cli import event_loop
from leitai_cli.output import counted, say
from leitai_cli.series.opening import open_run
from leitai_cli.series.playing import played_out
from leitai_cli.series.tournament import report
from leitai_cli.series.tournament.grading import report as grading
from leitai_cli.series.tournament.grading.gauntlet import Gauntlet
from leitai_cli.series.tournament.grading.grades import Grades
from leitai_cli.series.tournament.grading.opening import open_grading
from leitai_cli.series.tournament.league import League
from leitai_cli.series.tournament.page import write_grades_page, write_page
from leitai_cli.series.tournament.schedule import check_size, schedule
from leitai_cli.series.tournament.sheet import write_sheet
from leitai_cli.series.tournament.standings import Standings
from leitai_cli.series.tournament.terms import TournamentTerms, programs_for
from leitai_core.local.catalogue import Game

if TYPE_CHECKING:
    from leitai_cli.sandboxing import Boxing


@dataclass(frozen=True)
class Handling:
    """The flags that change no result, and so may differ when a run is taken up again."""

    out: Path | None
    jobs: int | None
    logs: Path | None
    csv: Path | None
    as_json: bool


def play_league(
    game: Game, terms: TournamentTerms, bots: list[str], boxing: "Boxing | None", how: Handling
) -> None:
    check_size(len(bots), terms.boards, terms.games)
    programs = programs_for(game, bots, terms.boards, boxing, terms.seat_options)
    run = open_run(game, terms, programs, boxing, how.out)
    league = League(schedule(len(bots), terms.boards, terms.games, run.plan.seed))
    _announce(f"{len(bots)} bots", league.total, terms)
    for spare in run.plan.programs[len(bots) :]:
        say(f"Seats left over go to {spare.name}.")
    with played_out(game, run, league, how.jobs, how.logs):
        names = [each.name for each in run.plan.programs[: len(bots)]]
        standings = Standings(names, league.counted.games, league.stopped, terms.sole_board)
        if how.csv:
            write_sheet(how.csv, report.sheet_rows(run, standings))
        event_loop.run(write_page(game, run, standings))
        (report.report_as_json if how.as_json else report.report_in_words)(run, standings)


def play_gauntlet(
    game: Game,
    terms: TournamentTerms,
    bots: list[str],
    against: list[str],
    boxing: "Boxing | None",
    how: Handling,
) -> None:
    # Only one pair's games are capped, so there may be any number of submissions.
    check_size(2, terms.boards, terms.games)
    outputs = [path for path in (how.out, how.logs, how.csv) if path]
    run = open_grading(
        game, terms, bots, against, boxing, out=how.out, jobs=how.jobs, outputs=outputs
    )
    baselines = [each.name for each in run.plan.programs[: len(against)]]
    admitted, submissions = len(run.plan.programs) - len(baselines), run.plan.submissions
    gauntlet = Gauntlet(len(baselines), admitted, terms.boards, terms.games)
    found = counted(len(submissions), "submission")
    if admitted < len(submissions):
        found += f" ({len(submissions) - admitted:,} cannot play)"
    _announce(found, gauntlet.total, terms)
    with played_out(game, run, gauntlet, how.jobs, how.logs):
        grades = Grades(baselines, submissions, run.played.values())
        if how.csv:
            write_sheet(how.csv, grading.sheet_rows(run, grades))
        event_loop.run(write_grades_page(game, run, grades))
        (grading.report_as_json if how.as_json else grading.report_in_words)(run, grades)


def _announce(who: str, games: int, terms: TournamentTerms) -> None:
    say(f"{who}, {counted(games, 'game')}, on {'; '.join(each.name for each in terms.boards)}.")

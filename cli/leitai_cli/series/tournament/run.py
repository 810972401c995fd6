"""Runs a league, from building its bots to writing its reports."""

from dataclasses import dataclass
from pathlib import Path

from leitai_cli import event_loop
from leitai_cli.output import counted, say
from leitai_cli.play.bots import BotBuilder
from leitai_cli.series.play_games import play_remaining
from leitai_cli.series.prepare import open_run
from leitai_cli.series.tournament import report
from leitai_cli.series.tournament.csv_file import write_csv
from leitai_cli.series.tournament.league import League, check_size, schedule
from leitai_cli.series.tournament.page import write_league_page
from leitai_cli.series.tournament.settings import TournamentSettings, programs_for
from leitai_cli.series.tournament.standings import Standings


@dataclass(frozen=True)
class Request:
    """A `leitai tournament` command line. Only its `settings` must be the same to resume a run."""

    builder: BotBuilder
    settings: TournamentSettings
    bots: list[str]
    against: list[str]
    out: Path | None
    jobs: int | None
    logs: Path | None
    csv: Path | None
    as_json: bool


def play_league(request: Request) -> None:
    builder, settings, bots = request.builder, request.settings, request.bots
    check_size(len(bots), settings.boards, settings.games)
    programs = programs_for(builder, bots, settings.boards, settings.seat_options)
    run = open_run(builder, settings, programs, request.out)
    league = League(schedule(len(bots), settings.boards, settings.games, run.plan.seed))
    announce(f"{len(bots)} bots", league.total, settings)
    for spare in run.plan.programs[len(bots) :]:
        say(f"Seats left over go to {spare.name}.")
    with play_remaining(builder.game, run, league, request.jobs, request.logs):
        names = [each.name for each in run.plan.programs[: len(bots)]]
        standings = Standings(names, league.counted.games, league.stopped, settings.sole_board)
        if request.csv:
            write_csv(request.csv, report.csv_rows(run, standings))
        event_loop.run(write_league_page(builder.game, run, standings))
        (report.report_as_json if request.as_json else report.report_as_text)(run, standings)


def announce(who: str, games: int, settings: TournamentSettings) -> None:
    say(f"{who}, {counted(games, 'game')}, on {'; '.join(each.name for each in settings.boards)}.")

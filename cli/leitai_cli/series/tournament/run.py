"""Runs a league, from building its bots to writing its reports."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from leitai_cli import event_loop
from leitai_cli.output import counted, say
from leitai_cli.series.play_games import play_remaining
from leitai_cli.series.prepare import open_run
from leitai_cli.series.tournament import report
from leitai_cli.series.tournament.csv_file import write_csv
from leitai_cli.series.tournament.league import League
from leitai_cli.series.tournament.page import write_league_page
from leitai_cli.series.tournament.schedule import check_size, schedule
from leitai_cli.series.tournament.settings import TournamentSettings, programs_for
from leitai_cli.series.tournament.standings import Standings
from leitai_core.local.catalogue import Game

if TYPE_CHECKING:
    from leitai_cli.sandboxing import LocalSandbox


@dataclass(frozen=True)
class RunOptions:
    """The flags that do not affect the results, and so may differ when a run is resumed."""

    out: Path | None
    jobs: int | None
    logs: Path | None
    csv: Path | None
    as_json: bool


def play_league(
    game: Game,
    settings: TournamentSettings,
    bots: list[str],
    sandbox: "LocalSandbox | None",
    options: RunOptions,
) -> None:
    check_size(len(bots), settings.boards, settings.games)
    programs = programs_for(game, bots, settings.boards, sandbox, settings.seat_options)
    run = open_run(game, settings, programs, sandbox, options.out)
    league = League(schedule(len(bots), settings.boards, settings.games, run.plan.seed))
    announce(f"{len(bots)} bots", league.total, settings)
    for spare in run.plan.programs[len(bots) :]:
        say(f"Seats left over go to {spare.name}.")
    with play_remaining(game, run, league, options.jobs, options.logs):
        names = [each.name for each in run.plan.programs[: len(bots)]]
        standings = Standings(names, league.counted.games, league.stopped, settings.sole_board)
        if options.csv:
            write_csv(options.csv, report.csv_rows(run, standings))
        event_loop.run(write_league_page(game, run, standings))
        (report.report_as_json if options.as_json else report.report_as_text)(run, standings)


def announce(who: str, games: int, settings: TournamentSettings) -> None:
    say(f"{who}, {counted(games, 'game')}, on {'; '.join(each.name for each in settings.boards)}.")

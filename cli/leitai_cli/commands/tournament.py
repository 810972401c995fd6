"""`leitai tournament`."""

from typing import Annotated

import typer

from leitai_cli.commands.sandbox_flags import MemoryMib, Runtimes, SandboxFlag, boxing_for
from leitai_cli.options import (
    BotOptions,
    GameName,
    Jobs,
    MaxTurns,
    RunFolder,
    SeriesLogs,
    StartupMs,
    Strikes,
    TimeBankMs,
    TurnMs,
    given_limits,
    number,
)
from leitai_cli.output import JsonFlag, counted, say


def tournament(
    game: GameName,
    bots: Annotated[
        list[str], typer.Argument(metavar="BOT", help="Two or more, as `play` takes them.")
    ],
    games: Annotated[int, number("The least for each pair of bots; by default 20.", 1)] = 20,
    board: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME|FILE",
            help="Repeat it for more. By default, each round has a start of its own.",
        ),
    ] = None,
    seed: Annotated[int | None, number("Repeat a tournament.", most=2**53 - 1)] = None,
    max_turns: MaxTurns = None,
    turn_ms: TurnMs = None,
    time_bank_ms: TimeBankMs = None,
    startup_ms: StartupMs = None,
    strikes: Strikes = None,
    seat_option: BotOptions = None,
    sandbox: SandboxFlag = False,
    memory_mib: MemoryMib = None,
    runtimes: Runtimes = None,
    logs: SeriesLogs = None,
    jobs: Jobs = None,
    out: RunFolder = None,
    as_json: JsonFlag = False,
) -> None:
    """Play a league, and write a report with ratings and replays."""
    from leitai_cli import running
    from leitai_cli.batch import Sandboxing
    from leitai_cli.catalogue import find_game
    from leitai_cli.series.opening import open_run
    from leitai_cli.series.playing import played_out
    from leitai_cli.series.terms import as_unicode
    from leitai_cli.tournament.league import League
    from leitai_cli.tournament.page import write_page
    from leitai_cli.tournament.schedule import check_size, schedule
    from leitai_cli.tournament.standings import Standings
    from leitai_cli.tournament.telling import report_as_json, report_in_words
    from leitai_cli.tournament.terms import TournamentTerms, boards_for, check_count, programs_for

    found = find_game(game)
    check_count(bots)
    boxing = boxing_for(found, sandbox, runtimes, memory_mib)
    terms = TournamentTerms(
        release_digest=found.release.digest,
        bots=as_unicode(bots),
        boards=boards_for(found, board or [], len(bots)),
        limits=given_limits(max_turns, turn_ms, time_bank_ms, startup_ms, strikes),
        seed=seed,
        seat_options=as_unicode(seat_option or []),
        sandbox=Sandboxing(runtimes, memory_mib) if sandbox else None,
        games=games,
    )
    check_size(len(bots), terms.boards, games)
    programs = programs_for(found, bots, terms.boards, boxing, terms.seat_options)
    run = open_run(found, terms, programs, boxing, out)
    league = League(schedule(len(bots), terms.boards, games, run.plan.seed))
    boards = "; ".join(each.name for each in terms.boards)
    say(f"{len(bots)} bots, {counted(league.total, 'game')}, on {boards}.")
    for spare in run.plan.programs[len(bots) :]:
        say(f"Seats left over go to {spare.name}.")
    with played_out(found, run, league, jobs, logs):
        names = [each.name for each in run.plan.programs[: len(bots)]]
        standings = Standings(names, league.counted.games, league.stopped, terms.sole_board)
        running.run(write_page(found, run, standings))
        (report_as_json if as_json else report_in_words)(run, standings)

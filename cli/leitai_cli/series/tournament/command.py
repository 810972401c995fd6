"""`leitai tournament`: its flags, and the choice between a league and grading."""

from pathlib import Path
from typing import Annotated

import typer

from leitai_cli import options
from leitai_cli.options import limits_from_flags, number, sandbox_from_flags
from leitai_cli.output import JsonFlag


def tournament(
    game: options.GameName,
    bots: Annotated[
        list[str],
        typer.Argument(
            metavar="BOT",
            help="Two or more, as `play` takes them. With --against, any number, or folders.",
        ),
    ],
    against: Annotated[
        list[str] | None,
        typer.Option(
            metavar="BOT",
            help="Grade each bot against this baseline, on the same starts. Repeat it for more.",
        ),
    ] = None,
    csv: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a row for each bot, as CSV.")
    ] = None,
    games: Annotated[int, number("The least for each pair of bots; by default 20.", 1)] = 20,
    board: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME|FILE",
            help="Repeat it for more. By default, each round has a start of its own.",
        ),
    ] = None,
    seed: Annotated[int | None, number("Repeat a tournament.", most=2**53 - 1)] = None,
    max_turns: options.MaxTurns = None,
    turn_ms: options.TurnMs = None,
    time_bank_ms: options.TimeBankMs = None,
    startup_ms: options.StartupMs = None,
    strikes: options.Strikes = None,
    seat_option: options.BotOptions = None,
    sandbox: options.SandboxFlag = False,
    memory_mib: options.MemoryMib = None,
    runtimes: options.Runtimes = None,
    logs: options.SeriesLogs = None,
    jobs: options.Jobs = None,
    out: options.RunFolder = None,
    as_json: JsonFlag = False,
) -> None:
    """Play a league, or grade bots against baselines."""
    from leitai_cli.series.batch import SandboxOptions
    from leitai_cli.series.grading.run import grade_submissions
    from leitai_cli.series.settings import valid_unicode
    from leitai_cli.series.tournament.csv_file import check_csv_path
    from leitai_cli.series.tournament.run import RunOptions, play_league
    from leitai_cli.series.tournament.settings import TournamentSettings, boards_for, check_count
    from leitai_core.local.catalogue import find_game

    found = find_game(game)
    if not against:
        check_count(bots)
    if csv:
        check_csv_path(csv, out)
    local_sandbox = sandbox_from_flags(found, sandbox, runtimes, memory_mib)
    settings = TournamentSettings(
        release_digest=found.release.digest,
        bots=valid_unicode(bots),
        boards=boards_for(found, board or [], 2 if against else len(bots)),
        limits=limits_from_flags(max_turns, turn_ms, time_bank_ms, startup_ms, strikes),
        seed=seed,
        seat_options=valid_unicode(seat_option or []),
        sandbox=SandboxOptions(runtimes, memory_mib) if sandbox else None,
        games=games,
        baselines=valid_unicode(against or []),
    )
    run_options = RunOptions(out=out, jobs=jobs, logs=logs, csv=csv, as_json=as_json)
    if against:
        grade_submissions(found, settings, bots, against, local_sandbox, run_options)
    else:
        play_league(found, settings, bots, local_sandbox, run_options)

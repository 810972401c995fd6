"""`leitai tournament`: its flags, and the choice between a league and grading."""

from pathlib import Path
from typing import Annotated

from leitai_cli import options
from leitai_cli.options import argument, builder_from_flags, limits_from_flags, number, option
from leitai_cli.output import JsonFlag


def tournament(
    game: options.GameName,
    bots: Annotated[
        list[str],
        argument(
            "BOT", "Two or more, as `play` takes them. With --against, any number, or folders."
        ),
    ],
    against: Annotated[
        list[str] | None,
        option(
            "BOT", "Grade each bot against this baseline, on the same starts. Repeat it for more."
        ),
    ] = None,
    csv: Annotated[Path | None, option("FILE", "Write a row for each bot, as CSV.")] = None,
    games: Annotated[int, number("The least for each pair of bots; by default 20.", 1)] = 20,
    board: Annotated[
        list[str] | None,
        option("NAME|FILE", "Repeat it for more. By default, each round has a start of its own."),
    ] = None,
    seed: Annotated[int | None, number("Repeat a tournament.", most=2**53 - 1)] = None,
    max_turns: options.MaxTurns = None,
    turn_ms: options.TurnMs = None,
    time_bank_ms: options.TimeBankMs = None,
    time_control: options.TimeControl = None,
    startup_ms: options.StartupMs = None,
    strikes: options.Strikes = None,
    seat_option: options.BotOptions = None,
    metered: options.MeteredFlag = False,
    sandbox: options.SandboxFlag = False,
    memory_mib: options.MemoryMib = None,
    runtimes: options.Runtimes = None,
    logs: options.SeriesLogs = None,
    jobs: options.Jobs = None,
    out: options.RunFolder = None,
    as_json: JsonFlag = False,
) -> None:
    """Play a league, or grade bots against baselines."""
    from leitai_cli.series.batch import MeteredOptions, SandboxOptions
    from leitai_cli.series.grading.run import grade_submissions
    from leitai_cli.series.settings import valid_unicode
    from leitai_cli.series.tournament.csv_file import check_csv_path
    from leitai_cli.series.tournament.run import Request, play_league
    from leitai_cli.series.tournament.settings import TournamentSettings, boards_for, check_count
    from leitai_core.local.catalogue import find_game

    found = find_game(game)
    if not against:
        check_count(bots)
    if csv:
        check_csv_path(csv, out)
    builder = builder_from_flags(found, sandbox, runtimes, memory_mib, metered)
    settings = TournamentSettings(
        release_digest=found.release.digest,
        bots=valid_unicode(bots),
        boards=boards_for(found, board or [], 2 if against else len(bots)),
        limits=limits_from_flags(
            max_turns, turn_ms, time_bank_ms, startup_ms, strikes, time_control=time_control
        ),
        seed=seed,
        seat_options=valid_unicode(seat_option or []),
        sandbox=SandboxOptions(runtimes, memory_mib) if sandbox else None,
        metered=MeteredOptions(memory_mib) if metered else None,
        games=games,
        baselines=valid_unicode(against or []),
    )
    request = Request(builder, settings, bots, against or [], out, jobs, logs, csv, as_json)
    if against:
        grade_submissions(request)
    else:
        play_league(request)

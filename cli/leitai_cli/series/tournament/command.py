"""`leitai tournament`."""

from pathlib import Path
from typing import Annotated

import typer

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
from leitai_cli.output import JsonFlag
from leitai_cli.sandbox_options import MemoryMib, Runtimes, SandboxFlag, boxing_for


def tournament(
    game: GameName,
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
    """Play a league, or grade bots against baselines."""
    from leitai_cli.series.batch import Sandboxing
    from leitai_cli.series.terms import as_unicode
    from leitai_cli.series.tournament.playing import Handling, play_gauntlet, play_league
    from leitai_cli.series.tournament.sheet import check_sheet
    from leitai_cli.series.tournament.terms import TournamentTerms, boards_for, check_count
    from leitai_core.local.catalogue import find_game

    found = find_game(game)
    if not against:
        check_count(bots)
    if csv:
        check_sheet(csv, out)
    boxing = boxing_for(found, sandbox, runtimes, memory_mib)
    terms = TournamentTerms(
        release_digest=found.release.digest,
        bots=as_unicode(bots),
        boards=boards_for(found, board or [], 2 if against else len(bots)),
        limits=given_limits(max_turns, turn_ms, time_bank_ms, startup_ms, strikes),
        seed=seed,
        seat_options=as_unicode(seat_option or []),
        sandbox=Sandboxing(runtimes, memory_mib) if sandbox else None,
        games=games,
        baselines=as_unicode(against or []),
    )
    handling = Handling(out=out, jobs=jobs, logs=logs, csv=csv, as_json=as_json)
    if against:
        play_gauntlet(found, terms, bots, against, boxing, handling)
    else:
        play_league(found, terms, bots, boxing, handling)

"""`leitai compare`: its flags, and the steps from them to the report."""

from typing import Annotated, Literal

import typer

from leitai_cli import options
from leitai_cli.options import (
    argument,
    builder_from_flags,
    limits_from_flags,
    number,
    option,
    switch,
)
from leitai_cli.output import JsonFlag
from leitai_core.errors import LeitaiError

_SPRT_FLAGS = ("max_games", "elo0", "elo1", "alpha", "beta", "model")


def compare(
    context: typer.Context,
    game: options.GameName,
    new: Annotated[str, argument("NEW", "A bot, as `play` takes it.")],
    old: Annotated[str, argument("OLD", "The bot to measure it against.")],
    games: Annotated[
        int | None, number("Play just this many, in place of the sequential test.", 2)
    ] = None,
    max_games: Annotated[int, number("Give the test up after this many; by default 2,000.", 2)] = (
        2000
    ),
    elo0: Annotated[float, option("X", "The difference that the test takes as no gain.")] = 0,
    elo1: Annotated[float, option("X", "The gain that it looks for.")] = 50,
    alpha: Annotated[float, option("X", "The chance of finding a gain that is not there.")] = 0.05,
    beta: Annotated[float, option("X", "The chance of missing one of --elo1.")] = 0.05,
    model: Annotated[
        Literal["logistic", "normalized"], option("logistic|normalized", "The scale of those two.")
    ] = "logistic",
    board: options.PairBoards = None,
    seed: Annotated[int | None, number("Repeat a comparison.", most=2**53 - 1)] = None,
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
    keep_replays: Annotated[
        bool, switch("--keep-replays", "Keep every game, and not only those that NEW lost.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Find out whether one bot is stronger than another."""
    from leitai_cli.series.batch import MeteredOptions, SandboxOptions
    from leitai_cli.series.compare.comparison import Comparison
    from leitai_cli.series.compare.report import report_as_json, report_as_text
    from leitai_cli.series.compare.settings import (
        ComparisonSettings,
        check_pairs,
        check_sprt,
        two_seat_boards,
    )
    from leitai_cli.series.play_games import play_remaining
    from leitai_cli.series.prepare import open_run
    from leitai_cli.series.settings import find_programs, valid_unicode
    from leitai_core.local.catalogue import find_game
    from leitai_core.rating.sprt import Sprt

    for name in _SPRT_FLAGS if games else ():
        if (source := context.get_parameter_source(name)) and source.name != "DEFAULT":
            flag = f"--{name.replace('_', '-')}"
            message = f"{flag} is for the sequential test, which --games replaces. Leave one out."
            raise LeitaiError("BAD_FLAGS", message)
    found, most_games = find_game(game), check_pairs(games or max_games)
    builder = builder_from_flags(found, sandbox, runtimes, memory_mib, metered)
    settings = ComparisonSettings(
        release_digest=found.release.digest,
        bots=valid_unicode([new, old]),
        boards=two_seat_boards(found, board or []),
        limits=limits_from_flags(
            max_turns, turn_ms, time_bank_ms, startup_ms, strikes, time_control=time_control
        ),
        seed=seed,
        seat_options=valid_unicode(seat_option or []),
        sandbox=SandboxOptions(runtimes, memory_mib) if sandbox else None,
        metered=MeteredOptions(memory_mib) if metered else None,
        sprt=None if games else check_sprt(Sprt(elo0, elo1, alpha, beta, model)),
        most_games=most_games,
        keep_replays=keep_replays,
    )
    programs = find_programs(builder, [new, old], settings.seat_options)
    run, comparison = open_run(builder, settings, programs, out), Comparison(settings)
    with play_remaining(found, run, comparison, jobs, logs):
        report = report_as_json if as_json else report_as_text
        report(run, comparison.tally, comparison.lost_replays)

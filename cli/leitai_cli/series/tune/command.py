"""`leitai tune`: its flags, and the steps from them to the report."""

from typing import Annotated

from leitai_cli import options
from leitai_cli.options import argument, builder_from_flags, limits_from_flags, number, option
from leitai_cli.output import JsonFlag, counted, say
from leitai_core.extras import needing_extra


def tune(
    game: options.GameName,
    bot: Annotated[
        str, argument("BOT", "A Python bot. NAME=VALUE words after it hold those parameters fixed.")
    ],
    param: Annotated[
        list[str] | None,
        option(
            "NAME[=LOW..HIGH|=A,B]",
            "Search only the parameters so named. By default, all that the bot declares.",
        ),
    ] = None,
    against: Annotated[
        str | None, option("BOT", "Play this opponent. By default, the best setting so far.")
    ] = None,
    trials: Annotated[int, number("Settings to try; by default 48.", 1, 1000)] = 48,
    trial_games: Annotated[int, number("Games for each trial; by default 12.", 2, 1000)] = 12,
    confirm_games: Annotated[
        int, number("Fresh games that test the best setting; by default 200.", 20, 100_000)
    ] = 200,
    board: options.PairBoards = None,
    seed: Annotated[int | None, number("Repeat a search.", most=2**53 - 1)] = None,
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
    """Search a Python bot's parameters, and confirm the best."""
    from leitai_cli.series.batch import MeteredOptions, SandboxOptions
    from leitai_cli.series.compare.settings import check_pairs, two_seat_boards
    from leitai_cli.series.play_games import play_remaining
    from leitai_cli.series.settings import valid_unicode
    from leitai_cli.series.start_positions import StartSampler
    from leitai_cli.series.tune.prepare import open_tuning
    from leitai_cli.series.tune.settings import TuningSettings
    from leitai_core.local.catalogue import find_game

    with needing_extra("tune", "`leitai tune`"):
        from leitai_cli.series.tune.report import report_as_json, report_as_text
        from leitai_cli.series.tune.tuning import Tuning

    found, bots = find_game(game), [bot] if against is None else [bot, against]
    builder = builder_from_flags(found, sandbox, runtimes, memory_mib, metered)
    settings = TuningSettings(
        release_digest=found.release.digest,
        bots=valid_unicode(bots),
        boards=two_seat_boards(found, board or []),
        limits=limits_from_flags(
            max_turns, turn_ms, time_bank_ms, startup_ms, strikes, time_control=time_control
        ),
        seed=seed,
        seat_options=valid_unicode(seat_option or []),
        sandbox=SandboxOptions(runtimes, memory_mib) if sandbox else None,
        metered=MeteredOptions(memory_mib) if metered else None,
        params=valid_unicode(param or []),
        trials=trials,
        trial_games=check_pairs(trial_games),
        confirm_games=check_pairs(confirm_games),
    )
    run = open_tuning(builder, settings, bots, out)
    tuning = Tuning(run.plan, StartSampler(found, settings))
    say(f"Searching, in at most {counted(tuning.most_games, 'game')}:")
    say(*(f"  {name}: {each.allowed()}" for name, each in run.plan.parameters.items()))
    with play_remaining(found, run, tuning, jobs, logs):
        (report_as_json if as_json else report_as_text)(run, tuning)

"""`leitai compare`."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from leitai_cli.options import GameName, number
from leitai_cli.output import JsonFlag, counted, say
from leitai_common.errors import LeitaiError


def _decimal(text: str) -> Any:
    return typer.Option(metavar="X", help=text)


def compare(
    game: GameName,
    new: Annotated[str, typer.Argument(metavar="NEW", help="A bot, as `play` takes it.")],
    old: Annotated[str, typer.Argument(metavar="OLD", help="The bot to measure it against.")],
    games: Annotated[
        int | None, number("Play just this many, in place of the sequential test.", 2)
    ] = None,
    max_games: Annotated[int, number("Give the test up after this many; by default 2,000.", 2)] = (
        2000
    ),
    elo0: Annotated[float, _decimal("The difference that the test takes as no gain.")] = 0,
    elo1: Annotated[float, _decimal("The gain that it looks for.")] = 50,
    alpha: Annotated[float, _decimal("The chance of finding a gain that is not there.")] = 0.05,
    beta: Annotated[float, _decimal("The chance of missing one of --elo1.")] = 0.05,
    model: Annotated[
        Literal["logistic", "normalized"],
        typer.Option(metavar="logistic|normalized", help="The scale of those two."),
    ] = "logistic",
    board: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME|FILE", help="Repeat it for more. By default, all basic ones."),
    ] = None,
    seed: Annotated[int | None, number("Repeat a comparison.", most=2**53 - 1)] = None,
    max_turns: Annotated[int | None, number("Stop each game after this many ticks.")] = None,
    turn_ms: Annotated[int | None, number("The time for each turn.")] = None,
    time_bank_ms: Annotated[int | None, number("Extra time for each seat's slow turns.")] = None,
    startup_ms: Annotated[int | None, number("The time for a bot to get ready.")] = None,
    strikes: Annotated[int | None, number("Missed turns that forfeit; 0 for no limit.")] = None,
    jobs: Annotated[int | None, number("Games at once. By default, one a core.", 1, 1024)] = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Keep it here, or go on with the one that is here."),
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Find out whether one bot is stronger than another."""
    from leitai_cli.catalogue import find_game
    from leitai_cli.compare import playing, runs, telling
    from leitai_cli.compare.evidence import Sprt
    from leitai_cli.compare.terms import boards_of_two, checked
    from leitai_cli.running import exit_on_signals, run
    from leitai_runner.build import build_all
    from leitai_runner.programs import find_local_program

    found, most_games = find_game(game), games or max_games
    if most_games % 2:
        raise LeitaiError("BAD_FLAGS", f"Games come in pairs. Ask for {most_games + 1}.")
    limits = {
        "max_turns": max_turns,
        "turn_ms": turn_ms,
        "time_bank_ms": time_bank_ms,
        "startup_ms": startup_ms,
        "strikes": strikes,
    }
    terms = runs.Terms(
        release_digest=found.release.digest,
        bots=[each.encode(errors="replace").decode() for each in (new, old)],
        boards=boards_of_two(found, board or []),
        limits={name: value for name, value in limits.items() if value is not None},
        seed=seed,
        sprt=None if games else checked(Sprt(elo0, elo1, alpha, beta, model)),
        most_games=most_games,
    )
    if not (comparison := out and runs.existing_run(out, terms)):
        programs = [
            find_local_program(it, found.release.cartridge, found.folder) for it in (new, old)
        ]
        run(build_all(programs, say))
        comparison = runs.start_run(found.name, terms, programs, out)

    exit_on_signals()
    with comparison.held():
        if played := len(comparison.tally.counted):
            say(f"{comparison.folder} has {counted(played, 'game')} already.")
        try:
            with telling.showing_progress(comparison.tally) as show:
                playing.play_out(found, comparison, jobs, show)
        except SystemExit:
            say(f"Stopped. To go on, repeat the command with --out {comparison.folder}")
            raise
        comparison.finish()
    (telling.report_as_json if as_json else telling.report_in_words)(comparison)

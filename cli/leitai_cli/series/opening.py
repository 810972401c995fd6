"""Gets a series ready: the one that was stopped, or a new one with its bots built and copied."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from leitai_cli.event_loop import exit_on_signals, run
from leitai_cli.local_services import local_services
from leitai_cli.output import say
from leitai_cli.series.runs import NewRun, Run, T, existing_run
from leitai_cli.series.starts import Starts
from leitai_cli.series.terms import NamedBoard
from leitai_core.errors import LeitaiError
from leitai_core.game.boards import parse_board
from leitai_core.local.boards import validate
from leitai_core.local.catalogue import Game
from leitai_runner.bots.build import build_all
from leitai_runner.bots.program import Program

if TYPE_CHECKING:
    from leitai_cli.sandboxing import Boxing


def open_run(
    game: Game, terms: T, bots: Iterable[Program], boxing: "Boxing | None", out: Path | None
) -> Run[T]:
    """`bots` is not iterated if `out` has its own copies: the originals may be gone."""
    if stopped := named_run(out, terms):
        return stopped
    programs = list(bots)
    with new_run(game, terms, out) as new:
        add_built(new, programs, boxing)
        return new.start()


def named_run(out: Path | None, terms: T) -> Run[T] | None:
    """The run that is already in the folder that `--out` names."""
    if stopped := existing_run(out, terms) if out else None:
        say(f"{out} has the bots as they were when it began. To try later edits, give a new --out.")
    return stopped


def new_run(game: Game, terms: T, out: Path | None) -> NewRun[T]:
    run(_check_boards(game, terms.boards, Starts(game, terms)))
    exit_on_signals()
    return NewRun(game.name, terms, out)


def add_built(
    new: NewRun[T],
    programs: list[Program],
    boxing: "Boxing | None",
    tell: Callable[[str], None] = say,
) -> list[int]:
    """Build the bots, copy them into the run, and return their numbers there."""
    if boxing:
        return run(_add_sandboxed(new, programs, boxing, tell))
    run(build_all(programs, tell))
    return [new.add(each) for each in programs]


async def _add_sandboxed(
    new: NewRun[T], programs: list[Program], boxing: "Boxing", tell: Callable[[str], None]
) -> list[int]:
    async with boxing.built(programs, tell=tell) as (built, _):
        return [new.add(each) for each in built]


async def _check_boards(game: Game, boards: list[NamedBoard], starts: Starts) -> None:
    """This also has the engine compiled once, and not by every core."""
    async with local_services(game.release) as local:
        for board in boards:
            spelled = board.json or starts.draw(board, 0).spec.board_json
            try:
                await validate(parse_board(spelled, board.name), game, local.host.invoke)
            except LeitaiError as error:
                message = f"{board.name}: {error.message}"
                raise LeitaiError(error.code, message, error.blame) from None

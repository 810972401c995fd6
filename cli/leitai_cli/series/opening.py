"""Gets a series ready: the one that was stopped, or a new one with its bots built and copied."""

from collections.abc import Iterable
from pathlib import Path

from leitai_cli.boards import validate
from leitai_cli.catalogue import Game
from leitai_cli.local import local_services
from leitai_cli.output import say
from leitai_cli.running import exit_on_signals, run
from leitai_cli.series.runs import Run, T, existing_run, start_run
from leitai_cli.series.terms import NamedBoard
from leitai_common.boards import parse_board
from leitai_common.errors import LeitaiError
from leitai_runner.build import build_all
from leitai_runner.programs import Program


def open_run(game: Game, terms: T, bots: Iterable[Program], out: Path | None) -> Run[T]:
    """`bots` is not iterated if `out` has its own copies: the originals may be gone."""
    if out and (stopped := existing_run(out, terms)):
        say(f"{out} has the bots as they were when it began. To try later edits, give a new --out.")
        return stopped
    programs = list(bots)
    run(_check_boards(game, terms.boards))
    run(build_all(programs, say))
    exit_on_signals()
    return start_run(game.name, terms, programs, out)


async def _check_boards(game: Game, boards: list[NamedBoard]) -> None:
    """This also has the engine compiled once, and not by every core."""
    async with local_services(game.release) as local:
        for board in boards:
            try:
                await validate(parse_board(board.json, board.name), game, local.host.invoke)
            except LeitaiError as error:
                message = f"{board.name}: {error.message}"
                raise LeitaiError(error.code, message, error.blame) from None

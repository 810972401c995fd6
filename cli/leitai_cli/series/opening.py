"""Gets a series ready: the one that was stopped, or a new one with its bots built and copied."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from leitai_cli.boards import validate
from leitai_cli.catalogue import Game
from leitai_cli.local import local_services
from leitai_cli.output import say
from leitai_cli.running import exit_on_signals, run
from leitai_cli.series.runs import Run, T, existing_run, start_run
from leitai_cli.series.starts import Starts
from leitai_cli.series.terms import NamedBoard
from leitai_common.boards import parse_board
from leitai_common.errors import LeitaiError
from leitai_runner.build import build_all
from leitai_runner.programs import Program

if TYPE_CHECKING:
    from leitai_cli.sandboxing import Boxing


def open_run(
    game: Game, terms: T, bots: Iterable[Program], boxing: "Boxing | None", out: Path | None
) -> Run[T]:
    """`bots` is not iterated if `out` has its own copies: the originals may be gone."""
    if out and (stopped := existing_run(out, terms)):
        say(f"{out} has the bots as they were when it began. To try later edits, give a new --out.")
        return stopped
    programs = list(bots)
    run(_check_boards(game, terms.boards, Starts(game, terms)))
    if boxing:
        return run(_start_sandboxed(game, terms, programs, boxing, out))
    run(build_all(programs, say))
    exit_on_signals()
    return start_run(game.name, terms, programs, out)


async def _start_sandboxed(
    game: Game, terms: T, programs: list[Program], boxing: "Boxing", out: Path | None
) -> Run[T]:
    async with boxing.built(programs) as (built, _):
        return start_run(game.name, terms, built, out)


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

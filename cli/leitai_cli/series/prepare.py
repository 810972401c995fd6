"""Prepares a run: resumes a stopped one, or builds and copies the bots for a new one."""

from collections.abc import Awaitable, Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from leitai_cli.event_loop import exit_on_signals, run
from leitai_cli.local_services import local_services
from leitai_cli.output import say
from leitai_cli.play.bots import BotBuilder
from leitai_cli.series.run_folder import NewRun, Run, T, existing_run
from leitai_cli.series.settings import NamedBoard
from leitai_cli.series.start_positions import StartSampler
from leitai_core.errors import LeitaiError
from leitai_core.game.boards import parse_boards
from leitai_core.local.boards import validate_all
from leitai_core.local.catalogue import Game
from leitai_runner.bots.program import Program

if TYPE_CHECKING:
    from leitai_runner.confinement import Confinement
    from leitai_runner.metered.host import MeteredHost

OnBuilt = Callable[[list[Program], "Confinement | MeteredHost | None"], Awaitable[None]]


def open_run(builder: BotBuilder, settings: T, bots: Iterable[Program], out: Path | None) -> Run[T]:
    """Return the run in `out`, or else start a new one.

    `bots` is not iterated when resuming: the run has its own copies, and the originals may be gone.
    """
    if stopped := run_in_folder(out, settings):
        return stopped
    programs = list(bots)
    with new_run(builder.game, settings, out) as new:
        add_built(new, programs, builder)
        return new.start()


def run_in_folder(out: Path | None, settings: T) -> Run[T] | None:
    """Return the run that the `--out` folder already holds, if any."""
    if stopped := existing_run(out, settings) if out else None:
        say(f"{out} has the bots as they were when it began. To try later edits, give a new --out.")
    return stopped


def new_run(game: Game, settings: T, out: Path | None) -> NewRun[T]:
    run(_check_boards(game, settings.boards, StartSampler(game, settings)))
    exit_on_signals()
    return NewRun(game.file_name, settings, out)


def add_built(
    new: NewRun[T],
    programs: list[Program],
    builder: BotBuilder,
    log: Callable[[str], None] = say,
    on_built: OnBuilt | None = None,
) -> list[int]:
    """Build the bots, copy them into the run, and return their numbers there.

    `on_built` is given the built bots, and the means to run them, before they are copied.
    """

    async def build() -> list[int]:
        async with builder.build(programs, log=log) as (built, host):
            if on_built:
                await on_built(built, host)
            return [new.add(each) for each in built] if builder.packs_bots else []

    # Bots built in place are copied outside the event loop, so that a signal interrupts at once.
    return run(build()) or [new.add(each) for each in programs]


async def _check_boards(game: Game, boards: list[NamedBoard], starts: StartSampler) -> None:
    """Validate the boards. This also compiles the engine once, before the workers need it."""
    async with local_services(game.release) as local:
        for board in boards:
            board_json = board.json or starts.draw(board, 0).spec.board_json
            try:
                await validate_all(parse_boards(board_json, board.name), game, local.host.invoke)
            except LeitaiError as error:
                message = f"{board.name}: {error.message}"
                raise LeitaiError(error.code, message, error.blame) from None

"""The `leitai` command: its subcommands, and what an error looks like."""

import atexit
import gc
import io
import os
import signal
import sys
from typing import Annotated

import typer

from leitai_cli.commands import (
    admin,
    boards,
    cartridge,
    check,
    compare,
    debug,
    export,
    games,
    join,
    keys,
    login,
    model,
    new,
    operate,
    play,
    serve,
    submit,
    tournament,
    verify,
    view,
)
from leitai_cli.output import EXIT_BAD_INPUT, exit_code, say
from leitai_common.errors import LeitaiError

app = typer.Typer(
    help="An arena in which bots play each other under a referee that all can trust.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(play.play)
app.command()(join.join)
app.command()(check.check)
app.command()(compare.compare)
app.command()(tournament.tournament)
app.command()(view.view)
app.command()(debug.debug)
app.command()(verify.verify)
app.command()(export.export)
app.command()(games.games)
app.command()(boards.boards)
app.command()(login.login)
app.command()(login.logout)
app.command()(submit.submit)
app.add_typer(new.app, name="new")
app.add_typer(boards.app, name="board")
app.add_typer(model.app, name="model")
cartridge.app.add_typer(operate.app)
app.add_typer(cartridge.app, name="cartridge")
app.add_typer(keys.app, name="keys")
app.add_typer(serve.app, name="serve")
app.add_typer(admin.app, name="admin")


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"leitai {version('leitai')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Options that come before a command."""


def main() -> None:
    if os.getpid() == 1:
        # A container's first process would never hear of a signal that it has no handler for.
        signal.signal(signal.SIGTERM, lambda number, frame: sys.exit(128 + number))
    # gRPC's own log repeats, less clearly, errors that are reported here.
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")
    # By default the collector scans the heap hundreds of times during the imports alone.
    gc.set_threshold(50_000)
    # And several times more on the way out, which is a sixth of a short command's time.
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # As standard error does, when the locale has no way to write a name or a sign.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="leitai")
    except LeitaiError as error:
        say(*f"error: {error}".split("\n") if error.is_long else [f"error: {error}"])
        sys.exit(exit_code(error))
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        say(f"error: {where}{error.strerror or error}. Check the path and its permissions.")
        sys.exit(EXIT_BAD_INPUT)

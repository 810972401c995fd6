"""The `leitai` command: its subcommands, and what an error looks like."""

import atexit
import gc
import io
import os
import signal
import sys
from typing import Annotated

import typer

from leitai_cli.author import (
    boards_command,
    cartridge_command,
    check_command,
    model_command,
    new_command,
)
from leitai_cli.output import EXIT_BAD_INPUT, exit_code, say
from leitai_cli.play import games_command, join_command, play_command
from leitai_cli.series.compare import command
from leitai_cli.series.tournament import command as tournament
from leitai_cli.serve import keys_command, registry_admin_command, serve_command
from leitai_cli.site import admin, login_command, submit_command
from leitai_cli.view import debug_command, export_command, verify_command, view_command
from leitai_core.errors import LeitaiError

app = typer.Typer(
    help="An arena in which bots play each other under a referee that all can trust.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(play_command.play)
app.command()(join_command.join)
app.command()(check_command.check)
app.command()(command.compare)
app.command()(tournament.tournament)
app.command()(view_command.view)
app.command()(debug_command.debug)
app.command()(verify_command.verify)
app.command()(export_command.export)
app.command()(games_command.games)
app.command()(boards_command.boards)
app.command()(login_command.login)
app.command()(login_command.logout)
app.command()(submit_command.submit)
app.add_typer(new_command.app, name="new")
app.add_typer(boards_command.app, name="board")
app.add_typer(model_command.app, name="model")
cartridge_command.app.add_typer(registry_admin_command.app)
app.add_typer(cartridge_command.app, name="cartridge")
app.add_typer(keys_command.app, name="keys")
app.add_typer(serve_command.app, name="serve")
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

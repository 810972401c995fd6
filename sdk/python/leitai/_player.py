"""The entry point of a Python bot's process: loads the bot from its file and plays one match.

Run as `python -m leitai._player [FILE [ARGUMENT...]]`. With no file it plays the `idle` bot. The
runner may import this module once and fork each bot from it, so importing it must start no thread
and read no setting of a match.
"""

import contextlib
import faulthandler
import gc
import os
import sys
import traceback
from bdb import BdbQuit
from pathlib import Path
from typing import NoReturn

from leitai._bot import Bot, Game
from leitai._driver import SeatError
from leitai._loading import LoadError, load_bot, load_helper
from leitai._neighbours import prefer_neighbours
from leitai._stream import play_seat
from leitai._tracebacks import authors_traceback, summary
from leitai._venv import use_venv
from leitai._watchdog import Watchdog


class Idle(Bot):
    def on_tick(self, g: Game) -> None:
        """Do nothing, which every game allows."""


def main() -> None:
    # Keeps the garbage collector from scanning the imports above during the bot's turns.
    gc.freeze()
    seat = os.environ["LEITAI_ADDRESS"], os.environ["LEITAI_TICKET"]
    try:
        if len(sys.argv) > 1:
            _play_file(Path(sys.argv.pop(1)), Path(os.environ["LEITAI_RELEASE"]), *seat)
        else:
            play_seat(Idle(), Game, *seat)
    except (LoadError, SeatError) as error:
        _fail(str(error))


def _play_file(file: Path, release: Path, address: str, ticket: str) -> None:
    # A crash in compiled code then shows the line of Python that called it.
    faulthandler.enable(all_threads=False)
    is_built_in = release in file.parents
    try:
        if not is_built_in:
            use_venv(file)
        # The helper comes first, so that the bot's own import of it gets the release's copy.
        helper = load_helper(release)
        prefer_neighbours(file)
        play_seat(load_bot(file, as_main=True), helper, address, ticket, Watchdog(file))
    except (LoadError, SeatError):
        raise
    except BdbQuit:
        _fail("The debugger quit. It has a terminal only under `leitai debug`, with a replay.")
    except SystemExit as error:
        # Not an error in on_end, nor in a game's bridge, which passes on its program's exit code.
        calls = {each.name for each in traceback.extract_tb(error.__traceback__)}
        if not is_built_in and "on_end" not in calls:
            _log_error(summary(error, file))
        raise
    except Exception as error:
        _fail(summary(error, file), authors_traceback(error, file))


def _log_error(cause: str, *details: str) -> None:
    """Write an error to the log. The runner reads the cause from the last line."""
    for stream in (sys.stdout, sys.stderr):
        # The bot may have closed or replaced either.
        with contextlib.suppress(Exception):
            stream.flush()
    os.write(2, "\n".join([*details, f"error: {cause}\n"]).encode(errors="backslashreplace"))


def _fail(cause: str, *details: str) -> NoReturn:
    _log_error(cause, *details)
    # A normal exit would wait for the bot's threads, and hold up the match.
    os._exit(1)


if __name__ == "__main__":
    main()

"""Ends a Python bot's process on an error, with a log that points at the bot's own code."""

import contextlib
import os
import sys
import traceback
from bdb import BdbQuit
from collections.abc import Iterator
from pathlib import Path
from typing import NoReturn

from leitai._driver import SeatError
from leitai._loading import LoadError
from leitai._tracebacks import authors_traceback, summary


@contextlib.contextmanager
def reporting_failure(bot: Path, *, is_built_in: bool) -> Iterator[None]:
    try:
        yield
    except (LoadError, SeatError) as error:
        _fail(str(error))
    except BdbQuit:
        _fail("The debugger quit. It has a terminal only under `leitai debug`, with a replay.")
    except SystemExit as error:
        # Not an error in on_end, nor in a game's bridge, which passes on its program's exit code.
        calls = {each.name for each in traceback.extract_tb(error.__traceback__)}
        if not is_built_in and "on_end" not in calls:
            _log_error(summary(error, bot))
        raise
    except Exception as error:
        _fail(summary(error, bot), authors_traceback(error, bot))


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

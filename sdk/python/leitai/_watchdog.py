"""Writes to the log where a bot is when its time runs out. It never interrupts the bot."""

import os
import sys
import threading
import time
from pathlib import Path

from leitai._tracebacks import place_of

NO_DEADLINE = "_LEITAI_NO_DEADLINE"
"""The variable that is set where time is not enforced, as under a debugger."""
_POLL_SECONDS = 0.1


class Watchdog:
    """A thread that polls the current deadline. Waking it on every tick would slow a quick bot."""

    def __init__(self, bot: Path | None) -> None:
        """`bot` is the file to watch. With None, the watchdog does nothing."""
        self._watched = threading.get_ident()
        self._timed: tuple[str, int, float] | None = None
        if bot and NO_DEADLINE not in os.environ:
            threading.Thread(target=self._watch, args=[bot], daemon=True).start()

    def start(self, what: str, allowed_ms: int) -> None:
        if allowed_ms:
            self._timed = what, allowed_ms, time.monotonic() + allowed_ms / 1000

    def stop(self) -> None:
        self._timed = None

    def _watch(self, bot: Path) -> None:
        told = None
        while True:
            timed = self._timed
            if timed is None or timed is told:
                time.sleep(_POLL_SECONDS)
            elif (left := timed[2] - time.monotonic()) > 0:
                time.sleep(min(left, _POLL_SECONDS))
            else:
                what, allowed_ms, _ = told = timed
                place = place_of(sys._current_frames()[self._watched], bot)
                line = f"warning: {place}: {what} ran out of time here, after {allowed_ms:,} ms\n"
                # `print` could block on a lock that the bot holds.
                os.write(2, line.encode(errors="replace"))

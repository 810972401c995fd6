"""Live progress, of a match or of other long work, on standard error."""

import contextlib
import sys
import time
from collections.abc import Callable, Iterator

from leitai.v1 import referee_pb2 as pb
from leitai_cli.output import counted, say
from leitai_core.text import plain

_LINE_SECONDS = 5

Show = Callable[[str, int, int | None], None]
"""Takes the words, how much is done, and of how much if that is known."""


@contextlib.contextmanager
def showing_bar(first_words: str) -> Iterator[Show]:
    """A bar on a terminal; elsewhere a line every few seconds."""
    if not sys.stderr.isatty():
        yield _Lines().show
        return

    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn

    columns = BarColumn(bar_width=30), TextColumn("{task.description}", markup=False)
    console = Console(stderr=True)
    with Progress(*columns, console=console, transient=True, auto_refresh=False) as bar:
        # A second Ctrl-C ends the process at once, and would leave the cursor hidden.
        console.show_cursor()
        task = bar.add_task(plain(first_words), total=None)
        yield lambda words, done, total: bar.update(
            task, description=plain(words), completed=done, total=total, refresh=True
        )


@contextlib.contextmanager
def showing_progress() -> Iterator[Callable[[pb.MatchStatus], None]]:
    with showing_bar("opening the match") as show:
        yield lambda status: show(_describe(status), status.ticks, status.max_turns)


class _Lines:
    def __init__(self) -> None:
        self._shown_at = time.monotonic()

    def show(self, words: str, done: int, total: int | None) -> None:
        if time.monotonic() - self._shown_at >= _LINE_SECONDS:
            self._shown_at = time.monotonic()
            say(words)


def _describe(status: pb.MatchStatus) -> str:
    if status.state == pb.MATCH_STATE_STARTING:
        joined = sum(seat.connected for seat in status.seats)
        return f"starting: {joined} of {len(status.seats)} bots have joined"
    troubles = [
        f"{seat.name} has {'forfeited' if seat.forfeit else counted(seat.strikes, 'strike')}"
        for seat in status.seats
        if seat.forfeit or seat.strikes
    ]
    return ", ".join([f"tick {status.ticks:,} of {status.max_turns:,}", *troubles])

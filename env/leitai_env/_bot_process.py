"""Runs any bot that `leitai play` takes as an opponent, through a child process.

The child is `leitai_cli.opponent`, since the environments may not import the runner.
"""

import contextlib
import io
import itertools
import os
import subprocess
import sys
import threading
import weakref
from collections.abc import Iterator
from pathlib import Path

import msgspec

from leitai import Result
from leitai.v1 import seat_pb2 as pb
from leitai_core.errors import Blame, LeitaiError
from leitai_core.local.catalogue import Game
from leitai_core.local.opponent_messages import (
    Built,
    Failure,
    Kind,
    Message,
    read_message,
    write_message,
)
from leitai_core.system.processes import ProcessTree, after_fork, describe_exit
from leitai_core.text import notify

ANSWER_SECONDS = 60
"""How long `act` waits, before the bot is taken to have hung."""
MAX_SEATS = 256
"""How many seats one `BotProcess` may have open, each of which is a process or more."""
_EXIT_SECONDS = 30


class BotProcess:
    """One bot, built once, that plays any number of seats in a fresh process each."""

    def __init__(self, game: Game, bot: str) -> None:
        """Build `bot`, which is named as for `leitai play`."""
        if "\0" in bot:
            raise LeitaiError("BAD_BOT", f"{bot!r} is not a bot. Leave out the null character.")
        self._launch = game.folder.absolute(), bot, Path.cwd()
        self._child = _Child(*self._launch)
        self.name = self._child.built.name
        self.digest = self._child.built.digest
        self.seat_options = self._child.built.seat_options
        """Those of its bot.toml, which `leitai play` gives its seat."""

    def start(self, start: pb.Start) -> "Seat":
        """Start the bot in a seat, without waiting for it."""
        if self._child.is_closed:
            self._child = _Child(*self._launch)
        return Seat(self._child, start)

    def close(self) -> None:
        """End every seat's bot, and wait until all are gone."""
        self._child.close()


class Seat:
    """The bot in one seat of one match. It has the methods of the SDK's `Driver`."""

    def __init__(self, child: "_Child", start: pb.Start) -> None:
        self._child = child
        self._number = child.open_seat(start)
        # The collector may run in the middle of a message, so the next message does the closing.
        self._finalizer = weakref.finalize(self, child.abandoned.append, self._number)

    def observe(self, observation: pb.Observation) -> None:
        """Send an observation, without waiting for the answer."""
        self._check_open()
        self._child.tell(self._number, pb.PlayResponse(observation=observation))

    def act(self) -> str:
        """Wait for the answer to the last observation: JSON, or "" if the bot gives no action."""
        self._check_open()
        try:
            return self._child.ask(self._number)
        except LeitaiError:
            self.close()
            raise

    def end(self, result: Result) -> None:
        """Tell the bot the result. It then has a few seconds to exit."""
        if self._finalizer.detach():
            end = pb.End(ranks=result.ranks, scores=result.scores, reason=result.reason)
            self._child.close_seat(self._number, end)

    def close(self) -> None:
        """Kill the bot, unless its match has ended."""
        if self._finalizer.detach():
            self._child.close_seat(self._number, None)

    def _check_open(self) -> None:
        if not self._finalizer.alive or self._child.is_closed:
            raise LeitaiError(
                "BOT_FAILED",
                f"{self._child.built.name} has left this match, after a failure, an interruption, "
                "a fork or `close`. Call `reset` to start another.",
            )


class _Child:
    """The child process, and the pipes to it. It exits when they close, however that happens."""

    def __init__(self, release: Path, bot: str, folder: Path) -> None:
        self.abandoned: list[int] = []
        """The seats that were garbage collected while open."""
        self._bot = bot
        self._open: set[int] = set()
        self._numbers = itertools.count()
        self._lock = threading.Lock()
        # Unbuffered, so that a forked process can close its copies without writing anything.
        (its_input, requests), (replies, its_output) = os.pipe(), os.pipe()
        self._requests, self._replies = io.FileIO(requests, "w"), io.FileIO(replies)
        arguments = [str(release), bot, str(ANSWER_SECONDS)]
        with io.FileIO(its_input) as stdin, io.FileIO(its_output, "w") as stdout:
            command = [sys.executable, "-P", "-m", "leitai_cli.opponent", *arguments]
            process = ProcessTree(command, cwd=folder, stdin=stdin, stdout=stdout)
        self._stop = weakref.finalize(self, _stop, process, self._requests, self._replies)
        _children.add(self)
        with self._using_pipes():
            while (reply := read_message(self._replies)).kind is Kind.LOG:
                notify(reply.body.decode())
            self.built = msgspec.json.decode(_body_of(reply), type=Built)

    @property
    def is_closed(self) -> bool:
        return not self._stop.alive

    def open_seat(self, start: pb.Start) -> int:
        if len(self._open) - len(self.abandoned) >= MAX_SEATS:
            raise LeitaiError(
                "TOO_MANY_BOTS",
                f"{self.built.name} runs as a process for each seat, and can play at most "
                f"{MAX_SEATS} at once. Play fewer matches, or give it fewer seats.",
            )
        number = next(self._numbers)
        self.tell(number, pb.PlayResponse(start=start))
        self._open.add(number)
        return number

    def tell(self, seat: int, response: pb.PlayResponse) -> None:
        message = Message(Kind.RESPONSE, seat, response.SerializeToString())
        with self._using_pipes():
            self._write(message)

    def ask(self, seat: int) -> str:
        with self._using_pipes():
            self._write(Message(Kind.ACT, seat))
            reply = read_message(self._replies)
        return _body_of(reply).decode()

    def close_seat(self, seat: int, end: pb.End | None) -> None:
        self._open.remove(seat)
        if self.is_closed:
            return
        # If the child has died, so has the bot.
        with contextlib.suppress(LeitaiError):
            if end is not None:
                self.tell(seat, pb.PlayResponse(end=end))
            else:
                with self._using_pipes():
                    self._write(Message(Kind.ABANDON, seat))

    def close(self) -> None:
        self._stop()

    def disown(self) -> None:
        """In a forked process, close the pipes, or the child would outlive its real parent."""
        self._stop.detach()
        self._requests.close()
        self._replies.close()

    def _write(self, message: Message) -> None:
        while self.abandoned:
            self._open.remove(seat := self.abandoned.pop())
            write_message(self._requests, Message(Kind.ABANDON, seat))
        write_message(self._requests, message)

    @contextlib.contextmanager
    def _using_pipes(self) -> Iterator[None]:
        """Stop the child if the block is cut short, as by Ctrl-C, since a message may be too."""
        with self._lock:
            try:
                yield
            except (EOFError, OSError) as error:
                raise LeitaiError(
                    "BOT_FAILED",
                    f"The process that runs {self._bot} has stopped: "
                    f"{describe_exit(self._stop() or 0)}. Call `reset` to start another.",
                    Blame.PLATFORM,
                ) from error
            except BaseException:
                self._stop()
                raise


def _body_of(reply: Message) -> bytes:
    if reply.kind is Kind.ERROR:
        failure = msgspec.json.decode(reply.body, type=Failure)
        raise LeitaiError(failure.code, failure.message, failure.blame)
    return reply.body


def _stop(process: ProcessTree, *pipes: io.FileIO) -> int:
    """Have the child end its bots and exit, and return its exit code."""
    for pipe in pipes:
        pipe.close()
    try:
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(_EXIT_SECONDS)
    finally:
        # Each bot's supervisor would then kill it.
        process.kill()
    return process.wait()


def _disown_children() -> None:
    for child in _children:
        child.disown()


_children: weakref.WeakSet[_Child] = weakref.WeakSet()
after_fork(_disown_children)

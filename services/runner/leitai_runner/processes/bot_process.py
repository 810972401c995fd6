"""The runner's handle on one unsandboxed bot process, and the record of how any bot exited."""

import asyncio
import contextlib
import socket
from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from leitai.v1.referee_pb2 import CpuWait
from leitai_core.errors import Blame, LeitaiError
from leitai_core.match.stops import Stop
from leitai_core.system.launch import CANNOT_RUN
from leitai_core.system.processes import KILLED, describe_exit
from leitai_runner.bots.program import Program
from leitai_runner.processes.launcher import Launcher

_TAIL_BYTES = 8000
_TAIL_LINES = 20
_LINE_CHARACTERS = 300
_SAME_MOMENT_SECONDS = 1.5


@dataclass(frozen=True)
class Exit:
    """How a bot's process ended, and what it used."""

    code: int
    """The exit code, or minus the number of the signal that killed it."""
    cpu_ms: int | None
    peak_memory_bytes: int | None
    last_lines: list[str]
    """The end of its log."""
    breach: str | None = None
    """The limit for which its sandbox killed it, in words."""
    fault: str | None = None
    """How its sandbox or fork server failed. If set, the other fields say nothing about the bot."""
    cut_off: str | None = None
    """How its connection to the referee broke, if it ever did. That may have been harmless."""
    silences: Sequence[float] = ()
    """The times at which that connection stalled, in seconds since 1970."""
    stop: Stop | None = None
    """Set for a metered bot."""

    def check_fault(self) -> None:
        """Raise a platform error if the bot's sandbox failed."""
        if self.fault:
            said = f" ({self.last_lines[-1]})" if self.last_lines else ""
            raise LeitaiError(
                "SANDBOX_FAILED",
                f"A sandbox failed, through no fault of its bot: {self.fault}{said}. Try again.",
                Blame.PLATFORM,
            )

    def check_connected(self, stalls: Sequence[float] = ()) -> None:
        """Raise a platform error if the network failed the bot. Call it before blaming the bot.

        A silence during one of the referee's own `stalls` does not count: the bot's clock was
        stopped then, and the bot may have caused the stall.
        """
        was_silent = any(
            all(abs(silence - stall) > _SAME_MOMENT_SECONDS for stall in stalls)
            for silence in self.silences
        )
        if self.cut_off or was_silent:
            raise LeitaiError(
                "SEAT_CUT_OFF",
                "A bot missed its turns, and the way to its seat had failed: "
                f"{self.cut_off or 'it was silent'}. Check the network between the bots and the "
                "referee.",
                Blame.PLATFORM,
            )

    @property
    def how(self) -> str:
        """A clause for messages, such as "it exited with code 1"."""
        return self.breach or describe_exit(self.code)


class CpuWaitAnswers:
    """Matches a supervisor's answers about CPU wait to the pending queries, first in, first out."""

    def __init__(self) -> None:
        self._waiting: deque[asyncio.Future[CpuWait]] = deque()
        self._is_closed = False

    async def next(self) -> CpuWait:
        """Wait for the answer to the query just sent. It is zero if the bot has exited."""
        if self._is_closed:
            return CpuWait()
        self._waiting.append(asyncio.get_running_loop().create_future())
        return await asyncio.shield(self._waiting[-1])

    def give(self, answer: CpuWait) -> None:
        """Answer the oldest query. Raises `IndexError` if none is pending."""
        self._waiting.popleft().set_result(answer)

    def close(self) -> None:
        self._is_closed = True
        while self._waiting:
            self.give(CpuWait())


class BotProcess:
    """Starts a bot, and controls it through its supervisor. `spawner.py` gives the protocol."""

    def __init__(
        self, launcher: Launcher, program: Program, log: Path, variables: Mapping[str, str]
    ) -> None:
        self._log = log
        self._paused = False
        self._unacknowledged = 0
        self._settled = asyncio.Event()
        self._settled.set()
        self._cpu_waits = CpuWaitAnswers()
        log_file = log.open("wb")
        self._control, supervisors_end = socket.socketpair()
        self._control.setblocking(False)

        async def run() -> Exit:
            with self._control, contextlib.closing(self._cpu_waits):
                try:
                    with supervisors_end, log_file:
                        await launcher.launch(
                            program, variables, supervisors_end, log_file.fileno()
                        )
                except OSError as error:
                    fault = f"the bot could not be started ({error})"
                    return Exit(CANNOT_RUN, None, None, [], fault=fault)
                return await self._listen()

        self.exited = asyncio.create_task(run())
        """Done once the bot and everything that it started are gone."""
        self.exited.add_done_callback(lambda _: self._settled.set())

    async def settle(self) -> None:
        """Wait until the bot has obeyed the last `pause` or `resume`, or has exited."""
        await self._settled.wait()

    def kill(self) -> None:
        """Have the supervisor kill the bot and all that it started, if they are still running."""
        with contextlib.suppress(OSError):
            self._control.shutdown(socket.SHUT_WR)

    def pause(self) -> None:
        """Stop the bot from using the CPU, without ending it."""
        self._set_paused(True)

    def resume(self) -> None:
        self._set_paused(False)

    async def cpu_wait(self, since: float, answered_at: float = 0) -> CpuWait:
        """Return how long other programs have kept the bot off the CPU. See `CpuWaitQuery`."""
        self._send(f"{since} {answered_at}")
        return await self._cpu_waits.next()

    def read_log(self) -> str:
        return self._log.read_text("utf-8", "replace")

    def _set_paused(self, paused: bool) -> None:
        if paused != self._paused and not self.exited.done():
            self._paused = paused
            self._unacknowledged += 1
            self._settled.clear()
            self._send("pause" if paused else "resume")

    def _send(self, line: str) -> None:
        with contextlib.suppress(OSError):
            self._control.send(f"{line}\n".encode())

    async def _listen(self) -> Exit:
        """Pass on the supervisor's answers until it reports the bot's exit."""
        loop, unread = asyncio.get_running_loop(), b""
        # A supervisor that exits with a line unread resets the connection.
        with contextlib.suppress(ConnectionError):
            while data := await loop.sock_recv(self._control, 1 << 12):
                *lines, unread = (unread + data).split(b"\n")
                for kind, *numbers in map(bytes.split, lines):
                    if kind == b"exit":
                        code, cpu_ms, peak_bytes = map(int, numbers)
                        return Exit(code, cpu_ms, peak_bytes, last_lines(self._log))
                    self._take_answer(kind, numbers)
        # The supervisor itself was killed, so it made no report.
        return Exit(KILLED, None, None, last_lines(self._log))

    def _take_answer(self, kind: bytes, numbers: list[bytes]) -> None:
        if kind != b"done":
            self._cpu_waits.give(CpuWait(seconds=float(numbers[0]), estimated=kind == b"estimate"))
            return
        self._unacknowledged -= 1
        if not self._unacknowledged:
            self._settled.set()


def last_lines(log: Path) -> list[str]:
    """Return the end of a log, cut short enough to show in a message."""
    with log.open("rb") as file:
        file.seek(max(0, log.stat().st_size - _TAIL_BYTES))
        return last_lines_of(file.read())


def last_lines_of(output: bytes | bytearray) -> list[str]:
    lines = output[-_TAIL_BYTES:].decode(errors="replace").splitlines()
    return [line[:_LINE_CHARACTERS] for line in lines[-_TAIL_LINES:]]

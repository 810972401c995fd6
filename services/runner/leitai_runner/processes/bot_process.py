"""One bot's process, as the runner holds it."""

import asyncio
import contextlib
import json
import os
import signal
import socket
import subprocess
import sys
from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from leitai.v1.referee_pb2 import CpuWait
from leitai_core.errors import Blame, LeitaiError
from leitai_runner.bots.program import Program, venv_variables
from leitai_runner.processes.descendants import signal_descendants

_TAIL_BYTES = 8000
_TAIL_LINES = 20
_LINE_CHARACTERS = 300
_SAME_MOMENT_SECONDS = 1.5


@dataclass(frozen=True)
class Exit:
    code: int
    """Negative for the signal that killed it."""
    cpu_ms: int | None
    peak_memory_bytes: int | None
    last_lines: list[str]
    breach: str | None = None
    """The limit for which its sandbox killed it, in words."""
    fault: str | None = None
    """How its sandbox failed, in which case the rest says nothing about the bot."""
    cut_off: str | None = None
    """How the way to its seat broke, at some time. It may have come to no harm by that."""
    silences: Sequence[float] = ()
    """When that way fell silent for a while, in seconds since 1970."""

    def check_fault(self) -> None:
        if self.fault:
            said = f" ({self.last_lines[-1]})" if self.last_lines else ""
            raise LeitaiError(
                "SANDBOX_FAILED",
                f"A sandbox failed, through no fault of its bot: {self.fault}{said}. Try again.",
                Blame.PLATFORM,
            )

    def check_connected(self, stalls: Sequence[float] = ()) -> None:
        """For a bot that is about to be blamed for something.

        A silence at one of the referee's own `stalls` is no excuse: its clock stood still, and
        the bot may have caused it.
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
        if self.breach:
            return self.breach
        if self.code < 0:
            return f"it was killed by signal {-self.code} ({signal.strsignal(-self.code)})"
        return f"it exited with code {self.code}"


class CpuWaitAnswers:
    """Hands a bot's parent's answers to those who asked, in their order."""

    def __init__(self) -> None:
        self._waiting: deque[asyncio.Future[CpuWait]] = deque()
        self._is_closed = False

    async def next(self) -> CpuWait:
        """Call it as soon as a query has been sent. A bot that is gone has not waited."""
        if self._is_closed:
            return CpuWait()
        self._waiting.append(asyncio.get_running_loop().create_future())
        return await asyncio.shield(self._waiting[-1])

    def give(self, answer: CpuWait) -> None:
        """Raises `IndexError` if nobody has asked."""
        self._waiting.popleft().set_result(answer)

    def close(self) -> None:
        self._is_closed = True
        while self._waiting:
            self.give(CpuWait())


class BotProcess:
    def __init__(self, program: Program, log: Path, seat: Mapping[str, str] | None) -> None:
        """Without the variables that name its `seat`, the program waits for `give_seat`."""
        self._log = log
        self._paused = False
        self._cpu_waits = CpuWaitAnswers()
        self._control, wardens_end = socket.socketpair()
        self._control.setblocking(False)
        with wardens_end, log.open("wb") as log_file:
            files = [wardens_end.fileno(), log_file.fileno()]
            warden = [
                sys.executable,
                "-P",
                "-m",
                "leitai_runner.processes.supervisor",
                *map(str, files),
            ]
            self._warden = subprocess.Popen(
                [*warden, *program.command],
                env={**environment(program), **(seat or {})},
                cwd=program.folder,
                bufsize=0,
                stdin=subprocess.PIPE if seat is None else subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                pass_fds=files,
                # Out of Ctrl-C's reach, so that it lives to clean up.
                start_new_session=True,
            )
        self.exited = asyncio.create_task(self._wait())
        """Done once the bot and everything that it started are gone."""

    async def settle(self) -> None:
        """It has started, and is paused and resumed at once."""

    def give_seat(self, seat: Mapping[str, str]) -> None:
        if (pipe := self._warden.stdin) and not pipe.closed:
            with contextlib.suppress(BrokenPipeError), pipe:
                pipe.write(json.dumps(seat).encode())

    def kill(self) -> None:
        """Have the warden end it all. Harmless if it already has."""
        with contextlib.suppress(OSError):
            self._control.shutdown(socket.SHUT_WR)

    def pause(self) -> None:
        """Stop it from using the CPU, without ending it."""
        if not self._paused and not self.exited.done():
            self._paused = True
            signal_descendants(self._warden.pid, signal.SIGSTOP)

    def resume(self) -> None:
        if self._paused and not self.exited.done():
            self._paused = False
            signal_descendants(self._warden.pid, signal.SIGCONT)

    async def cpu_wait(self, since: float) -> CpuWait:
        with contextlib.suppress(OSError):
            self._control.send(f"{since}\n".encode())
        return await self._cpu_waits.next()

    def read_log(self) -> str:
        return self._log.read_text(errors="replace")

    async def _wait(self) -> Exit:
        with self._control, contextlib.closing(self._cpu_waits):
            report = await self._listen()
        wardens_code = await asyncio.to_thread(self._warden.wait)
        if self._warden.stdin:
            self._warden.stdin.close()
        if not report:
            return Exit(wardens_code, None, None, last_lines(self._log))
        code, cpu_ms, peak_bytes = map(int, report)
        return Exit(code, cpu_ms, peak_bytes, last_lines(self._log))

    async def _listen(self) -> list[bytes]:
        """Until the warden's last line, whose numbers it returns."""
        loop, unread = asyncio.get_running_loop(), b""
        # A warden that exits with a query unread resets the connection.
        with contextlib.suppress(ConnectionError):
            while data := await loop.sock_recv(self._control, 1 << 12):
                *lines, unread = (unread + data).split(b"\n")
                for kind, *numbers in map(bytes.split, lines):
                    if kind == b"exit":
                        return numbers
                    wait = CpuWait(seconds=float(numbers[0]), estimated=kind == b"estimate")
                    self._cpu_waits.give(wait)
        return []


def last_lines(log: Path) -> list[str]:
    with log.open("rb") as file:
        file.seek(max(0, log.stat().st_size - _TAIL_BYTES))
        lines = file.read().decode(errors="replace").splitlines()
    return [line[:_LINE_CHARACTERS] for line in lines[-_TAIL_LINES:]]


def environment(program: Program) -> dict[str, str]:
    # The user's LEITAI_ settings hold the control token.
    inherited = {
        name: value for name, value in os.environ.items() if not name.startswith("LEITAI_")
    }
    inherited |= venv_variables(program.folder)
    return bot_variables(program, inherited) | {"LEITAI_RELEASE": str(program.release)}


def bot_variables(program: Program, inherited: Mapping[str, str]) -> dict[str, str]:
    return {
        # So that a Python bot's sets keep their order, and one seed gives one match.
        "PYTHONHASHSEED": "0",
        **inherited,
        # A log can be followed as it is written. But a bot whose output is the protocol must flush
        # by itself, or it would work on one computer and not on the next.
        "PYTHONUNBUFFERED": "" if program.speaks_json else "1",
    }

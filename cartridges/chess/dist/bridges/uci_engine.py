"""Runs a UCI engine's process, and exchanges lines with it."""

import contextlib
import subprocess
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

_LONGEST_LINE = 1 << 14
_MOST_LINES_KEPT = 5000
_MOST_LINES_LOGGED = 200
_QUIT_SECONDS = 1.0


class EngineError(Exception):
    """The engine cannot be started, or has exited."""


class Engine:
    def __init__(self, command: Sequence[str]) -> None:
        self.name = Path(command[0]).name
        try:
            self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        except OSError as error:
            raise EngineError(f"Cannot run {command[0]}: {error.strerror}.") from None
        self._logged: set[bytes] = set()

    def tell(self, *lines: str) -> None:
        assert self._process.stdin
        # If it has exited, the next read says so.
        with contextlib.suppress(OSError, ValueError):
            self._process.stdin.write("".join(f"{line}\n" for line in lines).encode())
            self._process.stdin.flush()

    def ask(self, *lines: str, until: bytes) -> deque[bytes]:
        """Send lines, and return the latest of its own, up to one whose first word is `until`.

        Any line that is not UCI goes to the log instead.
        """
        self.tell(*lines)
        kept = deque[bytes](maxlen=_MOST_LINES_KEPT)
        for line in self._lines():
            first, second, *_ = *line.split(None, 2), b"", b""
            if first == until:
                kept.append(line)
                return kept
            if first in (b"info", b"option", b"id") and second != b"string":
                kept.append(line)
            elif first:
                self._log(line)
        code = self._process.wait()
        how = f"exited with code {code}" if code >= 0 else f"was killed by signal {-code}"
        raise EngineError(f"{self.name} {how} before it said `{until.decode()}`.")

    def quit(self) -> None:
        """Let the engine exit by itself, as it may have files to write, but not for long."""
        assert self._process.stdin
        self.tell("quit")
        with contextlib.suppress(OSError):
            self._process.stdin.close()
        with after(_QUIT_SECONDS, self.kill):
            self._process.wait()

    def kill(self) -> None:
        self._process.kill()

    def _lines(self) -> Iterator[bytes]:
        """Yield its lines until it closes its output. Only the start of a huge one is kept."""
        assert self._process.stdout
        while line := self._process.stdout.readline(_LONGEST_LINE):
            rest = line
            while rest and not rest.endswith(b"\n"):
                rest = self._process.stdout.readline(_LONGEST_LINE)
            yield line.removeprefix(b"\xef\xbb\xbf")

    def _log(self, line: bytes) -> None:
        if line not in self._logged and len(self._logged) < _MOST_LINES_LOGGED:
            self._logged.add(line)
            print(f"{self.name}: {text_of(line)[:500]}")


def text_of(line: bytes) -> str:
    return line.decode(errors="replace").strip()


@contextlib.contextmanager
def after(seconds: float, act: Callable[[], object]) -> Iterator[None]:
    """Call `act` on another thread if the block lasts this long."""
    timer = threading.Timer(seconds, act)
    timer.start()
    try:
        yield
    finally:
        timer.cancel()

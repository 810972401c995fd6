"""A child process that is spoken to on its standard streams, and that leaves no process behind.

It and its descendants are killed when it exits, on `kill`, and when this process dies.
"""

import contextlib
import os
import socket
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import IO

from leitai_core.system.processes import KILLED, ProcessTree

if sys.platform == "win32":

    class SupervisedProcess:
        """Its TMPDIR is `scratch`, and its standard error `log`. It may raise `OSError`."""

        def __init__(
            self, command: Sequence[str], folder: Path, scratch: str, log: IO[bytes]
        ) -> None:
            (reading, to_child), (from_child, writing) = os.pipe(), os.pipe()
            self.input: IO[bytes] = os.fdopen(to_child, "wb")
            self.output: IO[bytes] = os.fdopen(from_child, "rb")
            with os.fdopen(reading, "rb") as stdin, os.fdopen(writing, "wb") as stdout:
                self._tree = ProcessTree(
                    command,
                    cwd=folder,
                    env={**os.environ, "TMPDIR": scratch},
                    stdin=stdin,
                    stdout=stdout,
                    stderr=log,
                )

        def kill(self) -> None:
            """Return at once. Any thread may call it."""
            self._tree.kill()

        def wait(self) -> int:
            """Wait until all of its processes are gone, and return its exit code. Call it once."""
            code = self._tree.wait()
            self._tree.kill()
            return code

else:

    class SupervisedProcess:
        def __init__(
            self, command: Sequence[str], folder: Path, scratch: str, log: IO[bytes]
        ) -> None:
            self._control, theirs = socket.socketpair()
            files = theirs.fileno(), log.fileno()
            module = sys.executable, "-P", "-m", "leitai_core.system._run_supervised"
            with theirs:
                self._supervisor = subprocess.Popen(
                    [*module, *map(str, files), scratch, *command],
                    cwd=folder,
                    env={**os.environ, "TMPDIR": scratch},
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=log,
                    pass_fds=files,
                )
            assert self._supervisor.stdin
            assert self._supervisor.stdout
            self.input: IO[bytes] = self._supervisor.stdin
            self.output: IO[bytes] = self._supervisor.stdout

        def kill(self) -> None:
            with contextlib.suppress(OSError):
                self._control.shutdown(socket.SHUT_WR)

        def wait(self) -> int:
            self._supervisor.wait()
            with self._control:
                report = self._control.recv(1 << 12).split()
            return int(report[1]) if report else KILLED

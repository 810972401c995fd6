"""Starts an adapter's process, and exchanges the messages of `engine.proto` with it."""

import contextlib
import logging
import os
import tempfile
import threading
from pathlib import Path
from typing import IO

from google.protobuf.message import DecodeError

from leitai.v1.engine_pb2 import EngineRequest, EngineResponse
from leitai_core.errors import Blame, LeitaiError
from leitai_core.outside.adapter import ENGINE_TOML, Adapter
from leitai_core.outside.failures import NOT_INSTALLED
from leitai_core.system.processes import describe_exit
from leitai_core.system.supervised import SupervisedProcess
from leitai_core.text import plain

MAX_MESSAGE_BYTES = 4 << 20
LOG_VARIABLE = "LEITAI_ENGINE_LOG"
"""It may name a file, to which every adapter's log is added."""
_EXIT_SECONDS = 2
_TAIL_BYTES = 8000
_LOGGED_LINES = 20
_LINE_CHARACTERS = 300
_log = logging.getLogger(__name__)


class Connection:
    """Its methods block. Its failures are blamed on the platform, so that no bot pays for them."""

    def __init__(self, adapter: Adapter) -> None:
        self._adapter = adapter
        self._is_late = self._is_killed = False
        self._closing = threading.Lock()
        self._exit_code: int | None = None
        self._last_lines: list[str] = []
        with contextlib.ExitStack() as stack:
            scratch = stack.enter_context(
                tempfile.TemporaryDirectory(prefix="leitai-engine-", ignore_cleanup_errors=True)
            )
            self._log_file = stack.enter_context(_open_log())
            try:
                self._process = SupervisedProcess(
                    adapter.command, adapter.folder, scratch, self._log_file
                )
            except OSError as error:
                raise self._failure("ENGINE_DIED", f"could not be started ({error})") from None
            self._files = stack.pop_all()

    def ask(self, request: EngineRequest) -> EngineResponse:
        """Return the answer to a request, which is of the request's kind."""
        call, settings = request.WhichOneof("call"), self._adapter.settings
        may_refuse = call in ("describe", "start")
        limit = "start_seconds" if may_refuse else "step_seconds"
        watchdog = threading.Timer(getattr(settings, limit), self._give_up)
        watchdog.daemon = True
        watchdog.start()
        try:
            response = self._exchange(request)
        finally:
            watchdog.cancel()
        if response is None:
            raise self._stopped(f"`{call}`", limit)
        if may_refuse and response.HasField("refusal"):
            refusal = response.refusal
            if refusal.not_installed:
                raise LeitaiError(NOT_INSTALLED, refusal.message, Blame.MISSING)
            raise LeitaiError("ENGINE_REFUSED", refusal.message)
        if (answer := response.WhichOneof("answer")) != call:
            said = (
                f" ({response.refusal.message[:_LINE_CHARACTERS]})" if answer == "refusal" else ""
            )
            raise self.faulty(f"it answered `{call}` with `{answer}`{said}")
        return response

    def faulty(self, why: str) -> LeitaiError:
        return self._failure("ENGINE_FAULTY", f"broke the contract: {why}")

    def kill(self) -> None:
        """End the process without waiting. A call in another thread then fails."""
        self._is_killed = True
        self._process.kill()

    def close(self) -> None:
        """End the process, wait for it, and delete its files."""
        self.kill()
        self._reap()

    def _exchange(self, request: EngineRequest) -> EngineResponse | None:
        """Return None if the process has gone."""
        data, process = request.SerializeToString(), self._process
        # A file that another thread has closed raises `ValueError`.
        with contextlib.suppress(OSError, ValueError):
            process.input.write(len(data).to_bytes(4) + data)
            process.input.flush()
            if len(header := process.output.read(4)) < 4:
                return None
            # No length of a sane answer begins with a character.
            if header[0] >= ord("\t"):
                text = header.partition(b"\0")[0].decode(errors="replace")
                raise self.faulty(
                    f"it printed {text!r}… to standard output, and not standard error"
                )
            if (size := int.from_bytes(header)) > MAX_MESSAGE_BYTES:
                raise self.faulty(f"an answer is over {MAX_MESSAGE_BYTES >> 20} MiB")
            if len(data := process.output.read(size)) == size:
                try:
                    return EngineResponse.FromString(data)
                except DecodeError:
                    raise self.faulty("an answer is not an EngineResponse") from None
        return None

    def _give_up(self) -> None:
        self._is_late = True
        self._process.kill()

    def _stopped(self, call: str, limit: str) -> LeitaiError:
        # A process that has closed its output gets a moment to exit with a code of its own.
        impatience = threading.Timer(_EXIT_SECONDS, self._process.kill)
        impatience.start()
        how = describe_exit(self._reap())
        impatience.cancel()
        if not self._is_killed:
            for line in self._last_lines:
                _log.warning("%s: %s", self._adapter.name, line)
        if self._is_late:
            why = f"did not answer {call} in {getattr(self._adapter.settings, limit):g} s"
            return self._failure("ENGINE_HUNG", f"{why}, its {limit} in {ENGINE_TOML}")
        said = f" ({self._last_lines[-1].strip()})" if self._last_lines else ""
        return self._failure("ENGINE_DIED", f"stopped during {call}: {how}{said}")

    def _reap(self) -> int:
        with self._closing:
            if self._exit_code is None:
                self._exit_code = self._process.wait()
                self._last_lines = _last_lines(self._log_file)
                for stream in (self._process.input, self._process.output):
                    with contextlib.suppress(OSError):
                        stream.close()
                self._files.close()
            return self._exit_code

    def _failure(self, code: str, what: str) -> LeitaiError:
        message = f"The engine {self._adapter.name} {what}."
        return LeitaiError(
            code, f"{message} If it recurs, tell the adapter's author.", Blame.PLATFORM
        )


def _open_log() -> IO[bytes]:
    kept = os.environ.get(LOG_VARIABLE)
    return Path(kept).open("a+b") if kept else tempfile.TemporaryFile()


def _last_lines(log: IO[bytes]) -> list[str]:
    log.seek(max(0, log.seek(0, os.SEEK_END) - _TAIL_BYTES))
    lines = filter(str.strip, log.read().decode(errors="replace").splitlines())
    return [plain(line)[:_LINE_CHARACTERS] for line in lines][-_LOGGED_LINES:]

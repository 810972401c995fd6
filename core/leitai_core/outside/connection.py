"""Starts an adapter's process, and exchanges the messages of `engine.proto` with it."""

import contextlib
import logging
import os
import tempfile
import threading

from google.protobuf.message import DecodeError

from leitai.v1.engine_pb2 import EngineRequest, EngineResponse
from leitai_core.errors import Blame, LeitaiError
from leitai_core.outside.adapter import ENGINE_TOML, Adapter
from leitai_core.system.processes import describe_exit
from leitai_core.system.supervised import SupervisedProcess
from leitai_core.text import plain

MAX_MESSAGE_BYTES = 4 << 20
NOT_INSTALLED = "ENGINE_NOT_INSTALLED"
_EXIT_SECONDS = 2
_TAIL_BYTES = 8000
_SHOWN_LINES = 3
_SHOWN_CHARACTERS = 350
_log = logging.getLogger(__name__)


class Connection:
    """Its methods block. Its failures are blamed on the platform, so that no bot pays for them."""

    def __init__(self, adapter: Adapter) -> None:
        self._adapter = adapter
        self._is_late = False
        self._closing = threading.Lock()
        self._ending: str | None = None
        with contextlib.ExitStack() as stack:
            scratch = stack.enter_context(
                tempfile.TemporaryDirectory(prefix="leitai-engine-", ignore_cleanup_errors=True)
            )
            self._log = stack.enter_context(tempfile.TemporaryFile())
            variables = {**os.environ, "TMPDIR": scratch}
            try:
                self._process = SupervisedProcess(
                    adapter.command, adapter.folder, variables, self._log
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
        if response is None and self._is_late:
            why = f"did not answer `{call}` in {getattr(settings, limit):g} s, its {limit}"
            raise self._failure("ENGINE_HUNG", f"{why} in {ENGINE_TOML}")
        if response is None:
            raise self._failure("ENGINE_DIED", f"stopped during `{call}`: {self._how_it_ended()}")
        if may_refuse and response.HasField("refusal"):
            refusal = response.refusal
            if refusal.not_installed:
                raise LeitaiError(NOT_INSTALLED, refusal.message, Blame.MISSING)
            raise LeitaiError("ENGINE_REFUSED", refusal.message)
        if (answer := response.WhichOneof("answer")) != call:
            raise self.faulty(f"it answered `{call}` with `{answer}`")
        return response

    def faulty(self, why: str) -> LeitaiError:
        return self._failure("ENGINE_FAULTY", f"broke the contract: {why}")

    def kill(self) -> None:
        """End the process without waiting. A call in another thread then fails."""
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
            if (size := int.from_bytes(header)) > MAX_MESSAGE_BYTES:
                limit = f"{MAX_MESSAGE_BYTES >> 20} MiB"
                raise self.faulty(f"an answer is over {limit}, or it printed to standard output")
            if len(data := process.output.read(size)) == size:
                try:
                    return EngineResponse.FromString(data)
                except DecodeError:
                    raise self.faulty("an answer is not an EngineResponse") from None
        return None

    def _give_up(self) -> None:
        self._is_late = True
        self.kill()

    def _how_it_ended(self) -> str:
        """Give a process that has closed its output a moment to exit, with its own code."""
        impatience = threading.Timer(_EXIT_SECONDS, self.kill)
        impatience.start()
        try:
            return self._reap()
        finally:
            impatience.cancel()

    def _reap(self) -> str:
        with self._closing:
            if self._ending is None:
                self._ending = describe_exit(self._process.wait()) + self._last_words()
                for stream in (self._process.input, self._process.output):
                    with contextlib.suppress(OSError):
                        stream.close()
                self._files.close()
            return self._ending

    def _last_words(self) -> str:
        self._log.seek(max(0, self._log.seek(0, os.SEEK_END) - _TAIL_BYTES))
        tail = self._log.read().decode(errors="replace")
        lines = [plain(line) for line in tail.splitlines() if line.strip(" ^~")]
        for line in lines:
            _log.info("%s: %s", self._adapter.name, line)
        shown = " | ".join(line.strip() for line in lines[-_SHOWN_LINES:])[-_SHOWN_CHARACTERS:]
        return f", and its log ends: {shown}" if shown else ""

    def _failure(self, code: str, what: str) -> LeitaiError:
        message = f"The engine {self._adapter.name} {what}. No bot is at fault."
        return LeitaiError(
            code, f"{message} If it recurs, tell the adapter's author.", Blame.PLATFORM
        )

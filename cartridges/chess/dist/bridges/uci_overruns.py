"""Logs what a UCI engine was doing when its time ran out, for the report of a loss on time."""

import contextlib
import sys
import threading
import time
from collections.abc import Iterator

_POLL_SECONDS = 0.5
"""A bot has longer than this to exit after its match, so even a hang is logged."""
_EARLY_MS = 5
"""The referee's clock starts before a view arrives."""


class OverrunLog:
    """It stops nothing: only the referee, which refunds waits for the CPU, knows what is late."""

    def __init__(self, engine: str) -> None:
        self._engine = engine
        self._lock = threading.Lock()
        self._pending: tuple[float, str] | None = None
        # A timer for each move would cost more than all the rest of the bridge's work.
        threading.Thread(target=self._poll, daemon=True).start()

    @contextlib.contextmanager
    def timing(self, allowed_ms: int, what: str, remedy: str) -> Iterator[None]:
        if allowed_ms:
            line = f"warning: {self._engine} ran out of time after {allowed_ms:,} ms of {what}"
            due_at = time.monotonic() + (allowed_ms - _EARLY_MS) / 1000
            self._pending = due_at, f"{line}. {remedy}" if remedy else line
        try:
            yield
        finally:
            self._log_if_due()
            self._pending = None

    def _poll(self) -> None:
        while True:
            time.sleep(_POLL_SECONDS)
            self._log_if_due()

    def _log_if_due(self) -> None:
        with self._lock:
            if (pending := self._pending) and time.monotonic() >= pending[0]:
                self._pending = None
                sys.stderr.write(f"{pending[1]}\n")

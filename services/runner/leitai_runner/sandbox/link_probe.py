"""Detects a broken or silent connection to the referee, so that no bot is blamed for it.

A bot can break or clog its own connections, so the probe opens a separate one. It sends only empty
HTTP/2 SETTINGS frames, which a server must acknowledge. gRPC would rate-limit real pings.
"""

import select
import socket
import threading
import time
from collections.abc import Callable

from hyperframe.exceptions import HyperframeError
from hyperframe.frame import GoAwayFrame, SettingsFrame

from leitai_runner.sandbox.http2 import PREFACE, FrameReader

SILENT_SECONDS = 0.5
_INTERVAL_SECONDS = 0.2
_MAX_SILENCES = 100


class LinkProbe:
    def __init__(self, connect: Callable[[], socket.socket]) -> None:
        self._error: str | None = None
        self._silences: list[float] = []
        self._reader = FrameReader(from_client=False)
        self._got_goaway = False
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, args=[connect], daemon=True)
        self._thread.start()

    def stop(self) -> tuple[str | None, list[float]]:
        """Return how the connection broke, if it did, and when each silence on it began.

        It probes once more first, since a break may be why the bot has exited.
        """
        self._stopping.set()
        self._thread.join()
        return self._error, self._silences[:_MAX_SILENCES]

    def _run(self, connect: Callable[[], socket.socket]) -> None:
        try:
            with connect() as link:
                link.sendall(PREFACE)
                self._ping(link)
                while not self._stopping.wait(_INTERVAL_SECONDS):
                    self._ping(link)
                if not self._silences:
                    self._ping(link)
        except (OSError, ValueError, HyperframeError) as error:
            if not self._got_goaway:
                self._error = str(error)

    def _ping(self, link: socket.socket) -> None:
        self._await_ack(link, 0)
        link.sendall(SettingsFrame().serialize())
        sent_at = time.time()
        if not self._await_ack(link, SILENT_SECONDS):
            self._silences.append(sent_at)
            while not (self._stopping.is_set() or self._await_ack(link, _INTERVAL_SECONDS)):
                pass

    def _await_ack(self, link: socket.socket, seconds: float) -> bool:
        """Wait for an acknowledgement. The kernel buffers it even if a bot starves this thread."""
        is_acknowledged = False
        while not is_acknowledged and select.select([link], [], [], seconds)[0]:
            if not (data := link.recv(1 << 12)):
                raise ConnectionError("the connection was closed")
            for frame in self._reader.feed(data):
                if isinstance(frame, GoAwayFrame):
                    # The referee has played its last match, and is shutting down.
                    self._got_goaway = True
                elif isinstance(frame, SettingsFrame) and "ACK" in frame.flags:
                    is_acknowledged = True
                elif isinstance(frame, SettingsFrame):
                    link.sendall(SettingsFrame(flags=["ACK"]).serialize())
        return is_acknowledged

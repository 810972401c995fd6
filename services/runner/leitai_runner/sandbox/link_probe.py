"""Notices when the way to a seat's listener is cut or silent, so that no bot is blamed for that.

A bot can break or clog its own connections, so they prove nothing. This one is ours. It carries
only HTTP/2's empty SETTINGS frames, which a server must acknowledge. gRPC would ration pings.
"""

import select
import socket
import threading
import time
from collections.abc import Callable

SILENT_SECONDS = 0.5
_REST_SECONDS = 0.2
_MOST_SILENCES = 100
_PREFACE = b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n"
_HEADER_BYTES, _SETTINGS, _GOAWAY, _ACK = 9, 4, 7, 1


class Canary:
    def __init__(self, connect: Callable[[], socket.socket]) -> None:
        self._break: str | None = None
        self._silences: list[float] = []
        self._heard = b""
        self._is_leaving = False
        self._stopping = threading.Event()
        self._asking = threading.Thread(target=self._keep_asking, args=[connect], daemon=True)
        self._asking.start()

    def stop(self) -> tuple[str | None, list[float]]:
        """Return how the connection broke, if it did, and when each silence on it began.

        It looks once more, since that may be why the bot has exited.
        """
        self._stopping.set()
        self._asking.join()
        return self._break, self._silences[:_MOST_SILENCES]

    def _keep_asking(self, connect: Callable[[], socket.socket]) -> None:
        try:
            with connect() as link:
                link.sendall(_PREFACE)
                self._ask(link)
                while not self._stopping.wait(_REST_SECONDS):
                    self._ask(link)
                if not self._silences:
                    self._ask(link)
        except (OSError, ValueError) as error:
            if not self._is_leaving:
                self._break = str(error)

    def _ask(self, link: socket.socket) -> None:
        self._hear(link, 0)
        link.sendall(_settings(0))
        asked_at = time.time()
        if not self._hear(link, SILENT_SECONDS):
            self._silences.append(asked_at)
            while not (self._stopping.is_set() or self._hear(link, _REST_SECONDS)):
                pass

    def _hear(self, link: socket.socket, seconds: float) -> bool:
        """The kernel takes an answer in even while a bot keeps this thread from running."""
        is_answered = False
        while not is_answered and select.select([link], [], [], seconds)[0]:
            if not (data := link.recv(1 << 12)):
                raise ConnectionError("the connection was closed")
            self._heard += data
            while len(self._heard) >= (size := _HEADER_BYTES + int.from_bytes(self._heard[:3])):
                (kind, flags), self._heard = self._heard[3:5], self._heard[size:]
                if kind == _GOAWAY:
                    # A referee that has played its last match.
                    self._is_leaving = True
                elif kind == _SETTINGS and flags & _ACK:
                    is_answered = True
                elif kind == _SETTINGS:
                    link.sendall(_settings(_ACK))
        return is_answered


def _settings(flags: int) -> bytes:
    return bytes([0, 0, 0, _SETTINGS, flags, 0, 0, 0, 0])

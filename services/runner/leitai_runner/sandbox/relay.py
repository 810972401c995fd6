"""Relays bytes between the one socket in a sandbox and the referee's listener.

That listener serves other bots too, so a bot's connections, streams and bytes are limited.
"""

import contextlib
import socket
import threading
import time

from hyperframe.exceptions import HyperframeError
from hyperframe.frame import Frame, HeadersFrame

from leitai_runner.sandbox.http2 import FrameReader
from leitai_runner.sandbox.link_probe import LinkProbe

CONNECTIONS = 32
STREAMS = 32
"""Like CONNECTIONS, a limit for the whole match. A bot needs one, and another to rejoin."""
_BYTES_PER_SECOND = 16 << 20
_FRAME_COST_BYTES = 1 << 10
_PIECE_BYTES = 1 << 16
_CONNECT_SECONDS = 5


class Relay:
    def __init__(self, listener: socket.socket, address: str) -> None:
        self.fault: str | None = None
        self.probe = LinkProbe(lambda: connect(address))
        self._address = address
        self._streams = 0
        self._paid_until = 0.0
        self._throttle_lock = threading.Lock()
        threading.Thread(target=self._accept, args=[listener], daemon=True).start()

    def _accept(self, listener: socket.socket) -> None:
        with listener:
            for _ in range(CONNECTIONS):
                bot = listener.accept()[0]
                try:
                    seat = connect(self._address)
                except (OSError, ValueError) as error:
                    self.fault = f"the bot listener at {self._address} cannot be reached: {error}"
                    return
                for ends in ((bot, seat, FrameReader(from_client=True)), (seat, bot, None)):
                    threading.Thread(target=self._pump, args=ends, daemon=True).start()

    def _pump(self, source: socket.socket, sink: socket.socket, reader: FrameReader | None) -> None:
        with contextlib.suppress(OSError, HyperframeError):
            while data := source.recv(_PIECE_BYTES):
                if reader and not self._throttle(len(data), reader.feed(data)):
                    break
                sink.sendall(data)
        with contextlib.suppress(OSError):
            sink.shutdown(socket.SHUT_RDWR)

    def _throttle(self, size: int, frames: list[Frame]) -> bool:
        """Sleep if the bot is a second over its rate. Return False if it is over STREAMS."""
        with self._throttle_lock:
            self._streams += sum(isinstance(frame, HeadersFrame) for frame in frames)
            now = time.monotonic()
            cost = (size + len(frames) * _FRAME_COST_BYTES) / _BYTES_PER_SECOND
            self._paid_until = max(self._paid_until, now - 1) + cost
            if self._paid_until > now:
                time.sleep(self._paid_until - now)
            return self._streams <= STREAMS


def connect(address: str) -> socket.socket:
    if address.startswith("unix:"):
        seat = socket.socket(socket.AF_UNIX)
        seat.connect(address.removeprefix("unix:").removeprefix("//"))
        return seat
    host, _, port = address.rpartition("/")[2].rpartition(":")
    seat = socket.create_connection((host.strip("[]"), int(port)), _CONNECT_SECONDS)
    seat.settimeout(None)
    seat.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return seat

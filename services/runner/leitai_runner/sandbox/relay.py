"""Carries bytes between the one socket in a sandbox and the listener of its seat.

That listener serves other bots too, so what one can send it is rationed.
"""

import contextlib
import socket
import threading
import time

from leitai_runner.sandbox.link_probe import Canary

CONNECTIONS = 32
STREAMS = 32
"""Like the connections, in a whole match. A bot needs one, and another to join again."""
_BYTES_A_SECOND = 16 << 20
_FRAME_COST_BYTES = 1 << 10
_PIECE_BYTES = 1 << 16
_CONNECT_SECONDS = 5
# Of HTTP/2.
_PREFACE_BYTES, _HEADER_BYTES, _HEADERS_FRAME = 24, 9, 1


class Frames:
    """Follows one connection's framing, and no more of it."""

    def __init__(self) -> None:
        self._to_skip = _PREFACE_BYTES
        self._header = b""

    def kinds(self, data: bytes) -> list[int]:
        """Of the frames whose headers end in `data`."""
        kinds, data, at = [], self._header + data, self._to_skip
        while at + _HEADER_BYTES <= len(data):
            kinds.append(data[at + 3])
            at += _HEADER_BYTES + int.from_bytes(data[at : at + 3])
        self._header, self._to_skip = data[at:], max(0, at - len(data))
        return kinds


class Relay:
    def __init__(self, listener: socket.socket, address: str) -> None:
        self.fault: str | None = None
        self.canary = Canary(lambda: connect(address))
        self._address = address
        self._streams = 0
        self._paid_until = 0.0
        self._paying = threading.Lock()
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
                for ends in ((bot, seat, Frames()), (seat, bot, None)):
                    threading.Thread(target=self._carry, args=ends, daemon=True).start()

    def _carry(self, source: socket.socket, sink: socket.socket, frames: Frames | None) -> None:
        with contextlib.suppress(OSError):
            while data := source.recv(_PIECE_BYTES):
                if frames and not self._pay(len(data), frames.kinds(data)):
                    break
                sink.sendall(data)
        with contextlib.suppress(OSError):
            sink.shutdown(socket.SHUT_RDWR)

    def _pay(self, size: int, kinds: list[int]) -> bool:
        """Waits if the bot is over a second ahead of its ration. False if it may not go on."""
        with self._paying:
            self._streams += kinds.count(_HEADERS_FRAME)
            now = time.monotonic()
            cost = (size + len(kinds) * _FRAME_COST_BYTES) / _BYTES_A_SECOND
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

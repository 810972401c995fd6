"""Relays bytes between the one socket in a sandbox and the referee's listener.

That listener serves other bots too, so a bot's connections, streams and bytes are limited. All
connections share one thread, because a pod must start every thread before its bot starts.
"""

import contextlib
import select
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


class _Pump:
    """One direction of a connection."""

    def __init__(self, source: socket.socket, sink: socket.socket, *, from_bot: bool) -> None:
        source.setblocking(False)
        self.source = source
        self.sink = sink
        self.frames = FrameReader(from_client=True) if from_bot else None
        self.unsent = b""


class Relay:
    def __init__(self, listener: socket.socket, address: str) -> None:
        self.fault: str | None = None
        self.probe = LinkProbe(lambda: connect(address))
        self._address = address
        self._pumps: list[_Pump] = []
        self._streams = 0
        self._paid_until = 0.0
        """Until this time the bot is over a second ahead of its rate, and is not read from."""
        threading.Thread(target=self._run, args=[listener], daemon=True).start()

    def _run(self, listener: socket.socket) -> None:
        with listener:
            for _ in range(CONNECTIONS):
                while not self._step([listener]):
                    pass
                bot = listener.accept()[0]
                try:
                    seat = connect(self._address)
                except (OSError, ValueError) as error:
                    self.fault = f"the bot listener at {self._address} cannot be reached: {error}"
                    return
                self._pumps += [_Pump(bot, seat, from_bot=True), _Pump(seat, bot, from_bot=False)]
        while self._pumps:
            self._step([])

    def _step(self, listeners: list[socket.socket]) -> bool:
        """Wait for any socket, and move what can be moved. Return whether a listener is ready."""
        pause = max(0, self._paid_until - time.monotonic())
        sources = [it.source for it in self._pumps if not (it.unsent or (it.frames and pause))]
        sinks = [it.sink for it in self._pumps if it.unsent]
        readable, writable, _ = select.select(sources + listeners, sinks, [], pause or None)
        for pump in list(self._pumps):
            if (pump.source in readable or pump.sink in writable) and not self._move(pump):
                self._pumps.remove(pump)
                with contextlib.suppress(OSError):
                    pump.sink.shutdown(socket.SHUT_RDWR)
        return any(each in readable for each in listeners)

    def _move(self, pump: _Pump) -> bool:
        """Pass on one piece, or as much of it as fits. Return whether the pump is still open."""
        try:
            if not pump.unsent:
                data = pump.source.recv(_PIECE_BYTES)
                if not data or (pump.frames and not self._charge(data, pump.frames.feed(data))):
                    return False
                pump.unsent = data
            pump.unsent = pump.unsent[pump.sink.send(pump.unsent) :]
        except BlockingIOError:
            pass
        except (OSError, HyperframeError):
            return False
        return True

    def _charge(self, data: bytes, frames: list[Frame]) -> bool:
        """Count what the bot sent against its rate. Return False if it is over STREAMS."""
        self._streams += sum(isinstance(frame, HeadersFrame) for frame in frames)
        cost = (len(data) + len(frames) * _FRAME_COST_BYTES) / _BYTES_PER_SECOND
        self._paid_until = max(self._paid_until, time.monotonic() - 1) + cost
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

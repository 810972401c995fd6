"""Carries a seat's messages over a plain socket, for a referee on this machine that offers that.

Each message follows a header with its kind and its length. It takes far less CPU time than gRPC
does in Python, and starts no threads, which the runner would have to pause after each move.
"""

import contextlib
import os
import socket
import struct
from typing import Self

from leitai._call import BrokenCallError

FRAMED_ADDRESS = "_LEITAI_FRAMED_ADDRESS"
"""The variable that holds the listener's HOST:PORT, if there is one."""
HEADER = struct.Struct(">BI")
MESSAGE, ERROR = 0, 1
"""The kinds of frame. An error is text, and ends the stream."""


class FramedCall:
    """Does what `Call` does. Use it in a `with` block."""

    def __init__(self, address: str) -> None:
        host, _, port = address.rpartition(":")
        self._pid = os.getpid()
        self._socket = socket.socket()
        # A bot may have set a default timeout, for sockets of its own.
        self._socket.settimeout(None)
        self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._socket.connect((host, int(port)))
        self._incoming = self._socket.makefile("rb")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        # In a child that the bot has forked, this would end the parent's stream too.
        if os.getpid() == self._pid:
            # First wake any thread that is reading, since closing waits for it.
            with contextlib.suppress(OSError):
                self._socket.shutdown(socket.SHUT_RDWR)
            self._incoming.close()
            self._socket.close()

    def write(self, message: bytes) -> None:
        """Send a message. If the call has ended it is dropped, and `read` says why."""
        with contextlib.suppress(OSError):
            self._socket.sendall(HEADER.pack(MESSAGE, len(message)) + message)

    def read(self) -> bytes | None:
        """Wait for the next message. Return None if the server ended the call without error."""
        try:
            if not (header := self._incoming.read(HEADER.size)):
                return None
            kind, size = HEADER.unpack(header)
            message = self._incoming.read(size)
        except (OSError, struct.error) as error:
            raise BrokenCallError(str(error)) from None
        if len(message) < size:
            raise BrokenCallError("A message was cut short.")
        if kind == ERROR:
            raise BrokenCallError(message.decode())
        return message

"""Gives a bidirectional gRPC stream blocking `read` and `write` methods.

It uses gRPC's blocking API, since `grpc.aio` is slower here and would need an event loop on the
bot's thread.
"""

import os
import queue
from collections.abc import Sequence
from typing import Self

import grpc


class BrokenCallError(Exception):
    """The call ended with an error status."""


class Call:
    """One call of a streaming `method`, on a channel of its own. Use it in a `with` block."""

    def __init__(self, address: str, method: str, options: Sequence[tuple[str, int]] = ()) -> None:
        self._pid = os.getpid()
        self._channel = grpc.insecure_channel(address, options)
        self._requests: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        stream: grpc.StreamStreamMultiCallable[bytes, bytes] = self._channel.stream_stream(method)
        self._responses = stream(iter(self._requests.get, None))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        # Closing waits for gRPC's threads, so it would hang in a child that the bot has forked.
        if os.getpid() == self._pid:
            self._channel.close()
            # Ends the thread on which gRPC waits for the next request.
            self._requests.put(None)

    def write(self, message: bytes) -> None:
        """Queue a message. If the call has ended it is dropped, and `read` says why."""
        self._requests.put(message)

    def read(self) -> bytes | None:
        """Wait for the next message. Return None if the server ended the call without error."""
        try:
            return next(self._responses, None)
        except grpc.RpcError:
            raise BrokenCallError(self._responses.details()) from None

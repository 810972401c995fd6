"""A two-way gRPC call that is driven by whichever thread uses it.

A stub's blocking stream passes each message through two more threads, which costs a bot more than
all else in a tick, and an `aio` one would keep a bot from running an event loop of its own. So
this uses the layer that both are built on.
"""

import os
import threading
from collections.abc import Sequence
from typing import Any

import grpc
from grpc._cython import cygrpc  # type: ignore[attr-defined]

_NO_FLAGS = 0


class BrokenCallError(Exception):
    pass


def open_channel(address: str, options: Sequence[tuple[str, int]] = ()) -> grpc.Channel:
    """The thread that waits for a message then reads the socket too, where gRPC's pool would."""
    os.environ.setdefault("GRPC_EXPERIMENTS", "-event_engine_client")
    return grpc.insecure_channel(address, options)


class Call:
    def __init__(self, channel: grpc.Channel, method: str) -> None:
        # Each has a batch of its own, since one that fails takes the rest of its batch with it.
        batches = (
            ((cygrpc.SendInitialMetadataOperation((), _NO_FLAGS),), "begin"),
            ((cygrpc.ReceiveInitialMetadataOperation(_NO_FLAGS),), "headers"),
            ((cygrpc.ReceiveStatusOnClientOperation(_NO_FLAGS),), "status"),
        )
        self._call = channel._channel.segregated_call(  # type: ignore[attr-defined]
            flags=cygrpc.PropagationConstants.GRPC_PROPAGATE_DEFAULTS,
            method=method.encode(),
            host=None,
            deadline=None,
            metadata=None,
            credentials=None,
            operationses_and_tags=batches,
        )
        self._done: dict[str, Any] = {}
        self._polling = threading.Lock()

    def write(self, message: bytes) -> None:
        """If the call has ended this does nothing, and a read says why.

        While another thread reads, the message goes at once, but this returns only with that read.
        """
        if self._call.operate((cygrpc.SendMessageOperation(message, _NO_FLAGS),), "write"):
            self._wait_for("write")

    def read(self) -> bytes | None:
        """The next message, or None if the server has ended the call without fault."""
        if self._call.operate((cygrpc.ReceiveMessageOperation(_NO_FLAGS),), "read"):
            message: bytes | None = self._wait_for("read").message()
            if message is not None:
                return message
        status = self._wait_for("status")
        if status.code() != cygrpc.StatusCode.ok:
            raise BrokenCallError(status.details())
        return None

    def _wait_for(self, tag: str) -> Any:
        # Of two threads that polled at once, one could wait for an event that the other had taken.
        with self._polling:
            while tag not in self._done:
                event = self._call.next_event()
                self._done[event.tag] = event.batch_operations[0]
            return self._done.pop(tag)

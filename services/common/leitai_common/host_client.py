"""Calling a cartridge host, and a stream to one that is in another process."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable, Iterator

from leitai.v1 import cartridge_host_pb2 as pb
from leitai.v1.cartridge_host_pb2_grpc import CartridgeHostServiceStub
from leitai_common.errors import Blame, LeitaiError
from leitai_common.rpc import Peer, write

Invoke = Callable[[pb.InvokeRequest], Awaitable[pb.InvokeResponse]]
"""A cartridge host, in this process or at the end of a stream."""

_RECONNECT_SECONDS = 5


def raise_failure(response: pb.InvokeResponse) -> None:
    if response.HasField("failure"):
        failure = response.failure
        blame = Blame[pb.Blame.Name(failure.blame).removeprefix("BLAME_")]
        raise LeitaiError(failure.code, failure.message, blame)


@contextlib.contextmanager
def host_stream(peer: Peer) -> Iterator[Invoke]:
    with contextlib.closing(_HostStream(peer)) as stream:
        yield stream.invoke


class _HostStream:
    def __init__(self, peer: Peer) -> None:
        self._peer = peer
        self._stub = CartridgeHostServiceStub(peer.channel)
        self._call = self._stub.Invoke(metadata=peer.metadata)

    def close(self) -> None:
        self._call.cancel()

    async def invoke(self, request: pb.InvokeRequest) -> pb.InvokeResponse:
        """Calls are pure and hosts keep no match, so one that was lost can be sent again."""
        try:
            return await self._exchange(request)
        except LeitaiError as error:
            if error.blame is not Blame.UNREACHABLE:
                raise
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(self._peer.channel.channel_ready(), _RECONNECT_SECONDS)
        self._call = self._stub.Invoke(metadata=self._peer.metadata)
        return await self._exchange(request)

    async def _exchange(self, request: pb.InvokeRequest) -> pb.InvokeResponse:
        await write(self._call, request)
        return await self._peer.read(self._call)

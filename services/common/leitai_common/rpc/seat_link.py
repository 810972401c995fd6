"""The client end of a seat's gRPC stream, and the loop that forwards a bot's messages over it."""

import asyncio
import contextlib
from collections.abc import AsyncIterable, Awaitable, Callable
from typing import Protocol

import grpc

from leitai.v1 import seat_pb2 as pb
from leitai.v1.seat_pb2_grpc import SeatServiceStub
from leitai_common.rpc.client import QUICK_KEEPALIVE, receive, write

_LINGER_SECONDS = 0.2
_OPTIONS = [
    ("grpc.enable_http_proxy", 0),
    ("grpc.max_receive_message_length", -1),
    # Otherwise a new link would inherit the previous one's back-off or dead socket.
    ("grpc.use_local_subchannel_pool", 1),
]
# A bridge that was frozen would otherwise wake to find its last ping overdue.
_LOCAL_KEEPALIVE = [("grpc.http2.ping_timeout_ms", 86_400_000)]


Deliver = Callable[[pb.PlayResponse], Awaitable[None]]
"""Passes one of the referee's messages to the bot."""


class LinkError(Exception):
    def __init__(self, status: grpc.StatusCode, details: str) -> None:
        super().__init__(details)
        self.status = status


class Link(Protocol):
    """A two-way connection to one seat at a referee."""

    async def send(self, request: pb.PlayRequest) -> None: ...

    async def receive(self) -> pb.PlayResponse | None:
        """Return the next message, or None at the stream's end. Raises `LinkError` if it broke."""

    async def close(self) -> None: ...


class DirectLink:
    """A link over a single gRPC stream. The first request must be `join`."""

    def __init__(
        self, address: str, tls: grpc.ChannelCredentials | None = None, *, is_remote: bool = False
    ) -> None:
        options = [*_OPTIONS, *(QUICK_KEEPALIVE if is_remote else _LOCAL_KEEPALIVE)]
        self._channel = (
            grpc.aio.secure_channel(address, tls, options)
            if tls
            else grpc.aio.insecure_channel(address, options)
        )
        self._call = SeatServiceStub(self._channel).Play()
        self._writing = asyncio.Lock()
        self._has_ended = False

    async def send(self, request: pb.PlayRequest) -> None:
        async with self._writing:
            await write(self._call, request)

    async def receive(self) -> pb.PlayResponse | None:
        try:
            response = await receive(self._call)
        except grpc.aio.AioRpcError as error:
            # Writing an action as the stream ends fails the call, though nothing was lost.
            if self._has_ended:
                return None
            raise LinkError(error.code(), error.details() or "") from None
        self._has_ended = response is None or response.HasField("end")
        return response

    async def close(self) -> None:
        await self._channel.close()


async def forward(
    link: Link, ticket: str, requests: AsyncIterable[pb.PlayRequest], deliver: Deliver
) -> None:
    """Join the seat, and forward messages both ways, with backpressure, until either end stops."""

    async def to_referee() -> None:
        async for request in requests:
            await link.send(request)
        # Closing at once could lose a last action.
        await asyncio.sleep(_LINGER_SECONDS)

    async def to_bot() -> None:
        while (response := await link.receive()) is not None:
            await deliver(response)

    async with contextlib.AsyncExitStack() as stack:
        stack.push_async_callback(link.close)
        await link.send(pb.PlayRequest(join=pb.Join(ticket=ticket)))
        tasks = [asyncio.create_task(each()) for each in (to_referee, to_bot)]
        for task in tasks:
            stack.callback(task.cancel)
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        for task in done:
            task.result()

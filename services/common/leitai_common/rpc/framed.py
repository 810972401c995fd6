"""Serves a seat's gRPC handler over a plain loopback socket. `leitai._framed` is the client."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import Any, NoReturn

import grpc

from leitai._framed import ERROR, HEADER, MESSAGE
from leitai.v1.seat_pb2 import PlayRequest, PlayResponse
from leitai_common.rpc.addresses import LOOPBACK

MAX_BYTES = 4 << 20
"""gRPC's limit on a message."""

Handler = Callable[[Any, Any], Awaitable[None]]


@contextlib.asynccontextmanager
async def serve_frames(handler: Handler) -> AsyncIterator[str]:
    """Call `handler` for each connection, until the block ends. Yield the listener's address."""
    connections: set[asyncio.Task[None]] = set()

    def accept(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        connections.add(task := asyncio.create_task(_serve(handler, reader, writer)))
        task.add_done_callback(connections.discard)

    with contextlib.closing(await asyncio.start_server(accept, LOOPBACK, 0)) as server:
        try:
            yield f"{LOOPBACK}:{server.sockets[0].getsockname()[1]}"
        finally:
            for task in connections:
                task.cancel()
            await asyncio.gather(*connections, return_exceptions=True)


async def _serve(
    handler: Handler, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
) -> None:
    with contextlib.closing(writer), contextlib.suppress(OSError):
        call = _Call(handler, reader, writer)
        try:
            await asyncio.wait([call.handling])
        finally:
            call.handling.cancel()
        if not writer.is_closing():
            writer.write_eof()
        # To close with anything unread would reset the connection, and could lose the last message.
        while await reader.read(1 << 16):
            pass


class _Call:
    """Runs the handler, and is as much of its context as it needs to read, write and fail."""

    def __init__(
        self, handler: Handler, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> None:
        self._reader = reader
        self._writer = writer
        self.handling = asyncio.ensure_future(handler(None, self))

    async def read(self) -> PlayRequest:
        try:
            _, size = HEADER.unpack(await self._reader.readexactly(HEADER.size))
            if size > MAX_BYTES:
                details = f"A message of {size:,} bytes is over the limit of {MAX_BYTES:,}."
                await self.abort(grpc.StatusCode.RESOURCE_EXHAUSTED, details)
            return PlayRequest.FromString(await self._reader.readexactly(size))
        except (OSError, asyncio.IncompleteReadError):
            self._cancel()

    async def write(self, response: PlayResponse) -> None:
        self._send(MESSAGE, response.SerializeToString())
        try:
            await self._writer.drain()
        except OSError:
            self._cancel()

    async def abort(self, code: grpc.StatusCode, details: str) -> NoReturn:
        self._send(ERROR, details.encode())
        self._cancel()

    def _send(self, kind: int, data: bytes) -> None:
        if not self._writer.is_closing():
            self._writer.write(HEADER.pack(kind, len(data)) + data)

    def _cancel(self) -> NoReturn:
        """End the handler, as gRPC does when a client leaves, and whichever task is calling."""
        self.handling.cancel()
        raise asyncio.CancelledError

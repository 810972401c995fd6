"""A two-way stream to a gRPC handler in this process, which skips the socket.

In Python a message over gRPC costs about half a millisecond of CPU, and a match whose seats take
turns has up to four on its control stream for each move.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from typing import Any, NoReturn, Self

import grpc

_log = logging.getLogger(__name__)
_UNREAD_RESPONSES = 16


class _Messages:
    """One direction of the stream."""

    def __init__(self, max_unread: int = 0) -> None:
        self._queue: asyncio.Queue[Any] = asyncio.Queue(max_unread)

    async def write(self, message: object) -> None:
        await self._queue.put(message)

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> Any:
        return await self._queue.get()


class _Context(_Messages):
    """As much of a handler's context as it needs to write and to fail."""

    async def abort(
        self, code: grpc.StatusCode, details: str, metadata: tuple[tuple[str, str], ...] = ()
    ) -> NoReturn:
        raise _failure(code, details, metadata)


class InProcessCall:
    """As much of gRPC's `StreamStreamCall` as a caller needs to write, read and cancel."""

    def __init__(self, handler: Callable[[Any, Any], Awaitable[None]]) -> None:
        # Requests have no limit, or a write would wait for ever once the handler has returned.
        self._requests, self._responses = _Messages(), _Context(_UNREAD_RESPONSES)
        self._ending: Exception | None = None
        self._serving = asyncio.create_task(self._serve(handler))

    async def write(self, message: object) -> None:
        await self._requests.write(message)

    def cancel(self) -> None:
        self._serving.cancel()

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> Any:
        item = self._ending or await anext(self._responses)
        if isinstance(item, Exception):
            self._ending = item
            raise item
        return item

    async def _serve(self, handler: Callable[[Any, Any], Awaitable[None]]) -> None:
        ending: Exception = StopAsyncIteration()
        try:
            await handler(self._requests, self._responses)
        except grpc.aio.AioRpcError as error:
            ending = error
        except Exception as error:
            _log.exception("a handler failed")
            ending = _failure(grpc.StatusCode.UNKNOWN, repr(error))
        await self._responses.write(ending)


def _failure(
    code: grpc.StatusCode, details: str, metadata: tuple[tuple[str, str], ...] = ()
) -> grpc.aio.AioRpcError:
    return grpc.aio.AioRpcError(code, grpc.aio.Metadata(), grpc.aio.Metadata(*metadata), details)

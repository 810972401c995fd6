"""A door's gRPC side, which looks just like a referee's bot listener."""

import asyncio
import contextlib
from collections.abc import AsyncIterator
from functools import partial
from urllib.parse import unquote

import grpc

from leitai.v1 import seat_pb2 as pb
from leitai.v1.seat_pb2_grpc import SeatServiceServicer, add_SeatServiceServicer_to_server
from leitai_common.drain import Drain
from leitai_common.rpc import QUICK_KEEPALIVE, Context
from leitai_common.seat_streams import read_requests, read_ticket
from leitai_common.serving import Tls, listener
from leitai_runner.bridges.door import Door
from leitai_runner.bridges.link import LinkError

MAX_STRANGERS = 64


def serve_grpc_door(
    door: Door,
    host: str,
    port: int,
    tls: Tls | None = None,
    *,
    is_far: bool = False,
    drain: Drain | None = None,
) -> contextlib.AbstractAsyncContextManager[str]:
    add = partial(add_SeatServiceServicer_to_server, _DoorService(door))
    return listener(
        host, port, add, tls=tls, options=QUICK_KEEPALIVE if is_far else (), drain=drain
    )


class _DoorService(SeatServiceServicer):
    def __init__(self, door: Door) -> None:
        self._door = door
        self._strangers: dict[asyncio.Timeout, None] = {}

    async def Play(  # type: ignore[override]  # noqa: N802
        self, request_iterator: AsyncIterator[pb.PlayRequest], context: Context
    ) -> None:
        async def deliver(response: pb.PlayResponse) -> None:
            # gRPC's error for a write to a stream that has gone.
            with contextlib.suppress(grpc.aio.InternalError):
                await context.write(response)

        ticket = await self._ticket(context)
        origin = f"{unquote(context.peer()).partition(':')[2]} by gRPC"
        try:
            await self._door.admit(ticket, origin, read_requests(context), deliver)
        except LinkError as error:
            await context.abort(error.status, str(error))

    async def _ticket(self, context: Context) -> str:
        """Each stream that has yet to join may hold a large message, so the oldest give way."""
        if len(self._strangers) >= MAX_STRANGERS:
            oldest = next(iter(self._strangers))
            del self._strangers[oldest]
            oldest.reschedule(0)
        try:
            async with asyncio.timeout(None) as patience:
                self._strangers[patience] = None
                try:
                    return await read_ticket(context)
                finally:
                    self._strangers.pop(patience, None)
        except TimeoutError:
            await context.abort(grpc.StatusCode.UNAVAILABLE, "Send `join` at once. Try again.")

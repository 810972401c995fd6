"""Lets bots on other connections through to the seats that are meant for them, and to no other."""

import asyncio
import contextlib
from collections.abc import AsyncIterable, AsyncIterator, Awaitable, Callable
from functools import partial
from urllib.parse import unquote

import grpc

from leitai.v1 import seat_pb2 as pb
from leitai.v1.seat_pb2_grpc import SeatServiceServicer, add_SeatServiceServicer_to_server
from leitai_common.rpc.client import QUICK_KEEPALIVE, Context
from leitai_common.rpc.drain import Drain
from leitai_common.rpc.seat_link import Link, LinkError, carry
from leitai_common.rpc.seat_streams import read_requests, read_ticket
from leitai_common.rpc.server import Tls, listener

WRONG_TICKET = "That ticket is wrong, or its match is over. Ask the host for your seat's."
_FLUSH_SECONDS = 2

Deliver = Callable[[pb.PlayResponse], Awaitable[None]]


class Door:
    def __init__(self, on_change: Callable[[str, str | None], None] = lambda *_: None) -> None:
        """`on_change` is told a ticket, and where its holder came from, or None when it left."""
        self._on_change = on_change
        self._dials: dict[str, Callable[[], Link]] = {}
        self._inside: dict[str, asyncio.Task[None]] = {}

    def expect(self, ticket: str, dial: Callable[[], Link]) -> None:
        self._dials[ticket] = dial

    def expects(self, ticket: str) -> bool:
        return self._way_to(ticket) is not None

    def _way_to(self, ticket: str) -> Callable[[], Link] | None:
        return self._dials.get(ticket)

    async def admit(
        self, ticket: str, origin: str, requests: AsyncIterable[pb.PlayRequest], deliver: Deliver
    ) -> None:
        """Returns when the bot or the match is done. Raises `LinkError` for any other ending."""
        if (dial := self._way_to(ticket)) is None:
            raise LinkError(grpc.StatusCode.PERMISSION_DENIED, WRONG_TICKET)
        # One that never reads would not hear the referee replace it, and would pile up here.
        if older := self._inside.get(ticket):
            older.cancel()
        carrying = asyncio.create_task(carry(dial(), ticket, requests, deliver))
        self._inside[ticket] = carrying
        self._on_change(ticket, origin)
        try:
            await asyncio.wait([carrying])
        finally:
            carrying.cancel()
            if self._inside.get(ticket) is carrying:
                del self._inside[ticket]
                if self.expects(ticket):
                    self._on_change(ticket, None)
        if carrying.cancelled():
            raise LinkError(grpc.StatusCode.ABORTED, "A newer stream has taken this seat.")
        carrying.result()

    async def shut(self) -> None:
        """Admit no more, and give those inside a moment to hear the end."""
        self._dials.clear()
        if self._inside:
            await asyncio.wait(self._inside.values(), timeout=_FLUSH_SECONDS)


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

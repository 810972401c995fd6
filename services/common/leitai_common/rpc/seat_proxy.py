"""A proxy that connects each bot to the seat that its ticket names, and its gRPC server."""

import asyncio
import contextlib
from collections.abc import AsyncIterable, AsyncIterator, Callable
from functools import partial
from urllib.parse import unquote

import grpc

from leitai.v1 import seat_pb2 as pb
from leitai.v1.seat_pb2_grpc import SeatServiceServicer, add_SeatServiceServicer_to_server
from leitai_common.rpc.client import QUICK_KEEPALIVE, Context
from leitai_common.rpc.drain import Drain
from leitai_common.rpc.seat_link import Deliver, Link, LinkError, forward
from leitai_common.rpc.seat_streams import read_requests, read_ticket
from leitai_common.rpc.server import Tls, listener

WRONG_TICKET = "That ticket is wrong, or its match is over. Ask the host for your seat's."
MAX_PENDING_JOINS = 64
_FLUSH_SECONDS = 2


class SeatProxy:
    """Forwards bots' streams to their seats, with one connection for each ticket."""

    def __init__(self, on_change: Callable[[str, str | None], None] = lambda *_: None) -> None:
        """`on_change` is called with a ticket and the bot's origin, or None when the bot leaves."""
        self._on_change = on_change
        self._dialers: dict[str, Callable[[], Link]] = {}
        self._connected: dict[str, asyncio.Task[None]] = {}

    def expect(self, ticket: str, dial: Callable[[], Link]) -> None:
        """Accept `ticket` from now on, and call `dial` for a link to its seat."""
        self._dialers[ticket] = dial

    def expects(self, ticket: str) -> bool:
        return self._find_dialer(ticket) is not None

    def _find_dialer(self, ticket: str) -> Callable[[], Link] | None:
        return self._dialers.get(ticket)

    async def admit(
        self, ticket: str, origin: str, requests: AsyncIterable[pb.PlayRequest], deliver: Deliver
    ) -> None:
        """Forward until the bot or the match is done. Raises `LinkError` for any other ending."""
        if (dial := self._find_dialer(ticket)) is None:
            raise LinkError(grpc.StatusCode.PERMISSION_DENIED, WRONG_TICKET)
        # A bot that never reads would not see the referee replace its stream, so old streams would
        # pile up here.
        if older := self._connected.get(ticket):
            older.cancel()
        forwarding = asyncio.create_task(forward(dial(), ticket, requests, deliver))
        self._connected[ticket] = forwarding
        self._on_change(ticket, origin)
        try:
            await asyncio.wait([forwarding])
        finally:
            forwarding.cancel()
            if self._connected.get(ticket) is forwarding:
                del self._connected[ticket]
                if self.expects(ticket):
                    self._on_change(ticket, None)
        if forwarding.cancelled():
            raise LinkError(grpc.StatusCode.ABORTED, "A newer stream has taken this seat.")
        forwarding.result()

    async def shut(self) -> None:
        """Stop accepting tickets, and give connected bots a moment to receive `end`."""
        self._dialers.clear()
        if self._connected:
            await asyncio.wait(self._connected.values(), timeout=_FLUSH_SECONDS)


def serve_grpc_proxy(
    proxy: SeatProxy,
    host: str,
    port: int,
    tls: Tls | None = None,
    *,
    is_remote: bool = False,
    drain: Drain | None = None,
) -> contextlib.AbstractAsyncContextManager[str]:
    add = partial(add_SeatServiceServicer_to_server, _ProxyService(proxy))
    return listener(
        host, port, add, tls=tls, options=QUICK_KEEPALIVE if is_remote else (), drain=drain
    )


class _ProxyService(SeatServiceServicer):
    def __init__(self, proxy: SeatProxy) -> None:
        self._proxy = proxy
        self._pending_joins: dict[asyncio.Timeout, None] = {}

    async def Play(  # type: ignore[override]  # noqa: N802
        self, request_iterator: AsyncIterator[pb.PlayRequest], context: Context
    ) -> None:
        async def deliver(response: pb.PlayResponse) -> None:
            # gRPC's error for a write to a stream that has gone.
            with contextlib.suppress(grpc.aio.InternalError):
                await context.write(response)

        ticket = await self._await_join(context)
        origin = f"{unquote(context.peer()).partition(':')[2]} by gRPC"
        try:
            await self._proxy.admit(ticket, origin, read_requests(context), deliver)
        except LinkError as error:
            await context.abort(error.status, str(error))

    async def _await_join(self, context: Context) -> str:
        """Read the ticket. A stream yet to join may hold a large message, so evict the oldest."""
        if len(self._pending_joins) >= MAX_PENDING_JOINS:
            oldest = next(iter(self._pending_joins))
            del self._pending_joins[oldest]
            oldest.reschedule(0)
        try:
            async with asyncio.timeout(None) as timeout:
                self._pending_joins[timeout] = None
                try:
                    return await read_ticket(context)
                finally:
                    self._pending_joins.pop(timeout, None)
        except TimeoutError:
            await context.abort(grpc.StatusCode.UNAVAILABLE, "Send `join` at once. Try again.")

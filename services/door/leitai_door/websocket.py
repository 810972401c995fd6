"""Serves a seat proxy over WebSocket: one JSON message a frame, with the ticket in the URL."""

import asyncio
import contextlib
import logging
import time
from collections.abc import AsyncIterator
from http import HTTPStatus
from urllib.parse import urlsplit

import grpc
import msgspec
from websockets import CloseCode, ConnectionClosed, Frame, Opcode, Request, Response
from websockets.asyncio.server import ServerConnection, serve
from websockets.protocol import Event

from leitai.v1 import seat_pb2 as pb
from leitai_common.rpc.addresses import cannot_listen, join_address
from leitai_common.rpc.client import LOST_AFTER_MS
from leitai_common.rpc.drain import Drain
from leitai_common.rpc.seat_json import JsonEncoder, NotAMessageError, read_request
from leitai_common.rpc.seat_link import LinkError
from leitai_common.rpc.seat_proxy import WRONG_TICKET, SeatProxy
from leitai_common.rpc.seat_streams import Throttle
from leitai_common.rpc.server import Tls
from leitai_core.game.actions import MAX_MESSAGE_BYTES
from leitai_core.system.sockets import keep_alive

PATH = "/seat/"
_MAX_WARNINGS = 3
_MAX_REASON_BYTES = 120
_IDLE_FRAME_BURST = 500
_IDLE_FRAMES_PER_SECOND = 20
_USEFUL_FRAGMENT_BYTES = 128

# Anyone can send a bad handshake, so keep those out of the log.
_SILENT = logging.Logger("websockets", logging.CRITICAL)


@contextlib.asynccontextmanager
async def serve_websocket_proxy(
    proxy: SeatProxy, host: str, port: int, tls: Tls | None = None, drain: Drain | None = None
) -> AsyncIterator[int]:
    """Start the server, and yield its port."""

    def check_ticket(connection: ServerConnection, request: Request) -> Response | None:
        if proxy.expects(_ticket(request)):
            return None
        return connection.respond(HTTPStatus.FORBIDDEN, f"{WRONG_TICKET}\n")

    try:
        server = await serve(
            lambda connection: _play(proxy, connection),
            host,
            port,
            ssl=tls and tls.context(),
            process_request=check_ticket,
            create_connection=_Connection,
            compression=None,
            max_size=4 * MAX_MESSAGE_BYTES,
            max_queue=1,
            # A bot that is busy computing answers no ping, so TCP keepalive is used instead.
            ping_timeout=None,
            close_timeout=1,
            logger=_SILENT,
        )
    except OSError:
        raise cannot_listen(host, port) from None

    async def finish_seats() -> None:
        # The library's graceful close could not be cut short afterwards.
        server.server.close()
        while connections := server.connections:
            await asyncio.gather(*(each.wait_closed() for each in connections))

    if drain:
        drain.add(finish_seats)
    async with server:
        yield next(iter(server.sockets)).getsockname()[1]


def _ticket(request: Request) -> str:
    return urlsplit(request.path).path.removeprefix(PATH)


async def _play(proxy: SeatProxy, connection: ServerConnection) -> None:
    assert connection.request
    # The referee's own throttle would miss a large message that becomes a tiny request.
    encoder, throttle = JsonEncoder(), Throttle()

    async def deliver(response: pb.PlayResponse) -> None:
        await throttle.useful()
        await connection.send(encoder.encode(response), text=True)

    origin = f"{join_address(*connection.remote_address[:2])} by WebSocket"
    try:
        requests = _requests(connection, throttle)
        await proxy.admit(_ticket(connection.request), origin, requests, deliver)
        code, reason = CloseCode.NORMAL_CLOSURE, ""
    except ConnectionClosed:
        return
    except LinkError as error:
        is_temporary = error.status is grpc.StatusCode.UNAVAILABLE
        code = CloseCode.TRY_AGAIN_LATER if is_temporary else CloseCode.POLICY_VIOLATION
        reason = ascii(str(error))[1:-1][:_MAX_REASON_BYTES]
    # Closing waits for the peer's own close, which must not be stuck behind unread messages.
    closing = asyncio.create_task(connection.close(code, reason))
    await asyncio.wait([closing], timeout=connection.close_timeout)
    connection.transport.abort()
    await closing


async def _requests(
    connection: ServerConnection, throttle: Throttle
) -> AsyncIterator[pb.PlayRequest]:
    warnings = 0
    with contextlib.suppress(ConnectionClosed):
        while True:
            data = await connection.recv(decode=False)
            try:
                yield read_request(data)
            except NotAMessageError as why:
                if (warnings := warnings + 1) <= _MAX_WARNINGS:
                    warning = {"t": "warning", "message": f"A message was ignored, as {why}."}
                    await connection.send(msgspec.json.encode(warning), text=True)
            await throttle.useless(len(data))


class _Connection(ServerConnection):
    """A connection with TCP keepalive, which drops a peer that floods it with empty frames."""

    _allowance: float = _IDLE_FRAME_BURST
    _counted_at = 0.0

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        keep_alive(transport.get_extra_info("socket"), LOST_AFTER_MS)

    def process_event(self, event: Event) -> None:
        if isinstance(event, Frame) and _is_idle(event):
            now = time.monotonic()
            earned = (now - self._counted_at) * _IDLE_FRAMES_PER_SECOND
            self._allowance = min(_IDLE_FRAME_BURST, self._allowance + earned) - 1
            self._counted_at = now
            if self._allowance < 0:
                self.transport.abort()
        super().process_event(event)


def _is_idle(frame: Frame) -> bool:
    """Return whether a frame carries little or no message data."""
    is_tiny_fragment = not frame.fin and len(frame.data) < _USEFUL_FRAGMENT_BYTES
    return is_tiny_fragment or frame.opcode in (Opcode.PING, Opcode.PONG)

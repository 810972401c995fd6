"""A door's gRPC side, which looks just like a referee's bot listener."""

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

    async def Play(  # type: ignore[override]  # noqa: N802
        self, request_iterator: AsyncIterator[pb.PlayRequest], context: Context
    ) -> None:
        async def deliver(response: pb.PlayResponse) -> None:
            # gRPC's error for a write to a stream that has gone.
            with contextlib.suppress(grpc.aio.InternalError):
                await context.write(response)

        ticket = await read_ticket(context)
        origin = f"{unquote(context.peer()).partition(':')[2]} by gRPC"
        try:
            await self._door.admit(ticket, origin, read_requests(context), deliver)
        except LinkError as error:
            await context.abort(error.status, str(error))

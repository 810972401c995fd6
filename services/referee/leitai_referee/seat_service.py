"""The gRPC service that bots connect to. It moves messages between a stream and its seat."""

import asyncio
import contextlib
from collections.abc import AsyncIterator

import grpc

from leitai.v1 import seat_pb2 as pb
from leitai.v1.seat_pb2_grpc import SeatServiceServicer
from leitai_common.rpc.client import Context
from leitai_common.rpc.seat_streams import Throttle, read_requests, read_ticket
from leitai_referee.delivery import Outbox
from leitai_referee.referee import Referee
from leitai_referee.wall_clock_seat import WallClockSeat

_FLUSH_SECONDS = 10


class SeatService(SeatServiceServicer):
    def __init__(self, referee: Referee) -> None:
        self._referee = referee

    async def Play(  # type: ignore[override]  # It answers through the context.
        self, request_iterator: AsyncIterator[pb.PlayRequest], context: Context
    ) -> None:
        seat = await self._admit(context)
        outbox = Outbox()
        seat.join(outbox)
        reading = asyncio.create_task(_read(context, seat, outbox))
        writing = asyncio.create_task(_write(context, outbox))
        try:
            await asyncio.wait([writing, outbox.closed], return_when=asyncio.FIRST_COMPLETED)
            await asyncio.wait([writing], timeout=_FLUSH_SECONDS)
        finally:
            reading.cancel()
            writing.cancel()
            seat.leave(outbox)
        if outbox.replaced:
            await context.abort(grpc.StatusCode.ABORTED, "A newer stream has taken this seat.")

    async def _admit(self, context: Context) -> WallClockSeat:
        seat = self._referee.seat(await read_ticket(context))
        if seat is None:
            await context.abort(
                grpc.StatusCode.PERMISSION_DENIED,
                "That ticket is wrong, or its match is over. Use the one in LEITAI_TICKET.",
            )
        return seat


async def _read(context: Context, seat: WallClockSeat, outbox: Outbox) -> None:
    throttle = Throttle()
    async for request in read_requests(context):
        if outbox.closed.done():
            return
        if request.HasField("action") and seat.act(request.action):
            await throttle.useful(request.ByteSize())
            continue
        if request.HasField("unreadable"):
            seat.unreadable(request.unreadable.why)
        elif request.HasField("ready"):
            seat.ready()
        elif request.HasField("resign"):
            seat.resign()
        await throttle.useless(request.ByteSize())


async def _write(context: Context, outbox: Outbox) -> None:
    # gRPC's error for a write to a stream that has gone.
    with contextlib.suppress(grpc.aio.InternalError):
        while message := await outbox.next():
            await context.write(message)

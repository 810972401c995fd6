"""A stand-in referee, with which `leitai check` and `leitai debug` script a bot's messages."""

import asyncio
import contextlib
from collections.abc import AsyncIterator
from typing import Any

from leitai.v1 import seat_pb2 as pb
from leitai_common.rpc.addresses import LOOPBACK
from leitai_common.rpc.seat_proxy import SeatProxy, serve_grpc_proxy
from leitai_common.rpc.tickets import new_ticket
from leitai_runner.processes.bot_process import Exit


class FakeReferee:
    """One seat whose messages the caller sends and receives. To its server, it is a `Link`."""

    def __init__(self, address: str) -> None:
        self.address = address
        self.ticket = new_ticket()
        self._to_bot: asyncio.Queue[pb.PlayResponse | None] = asyncio.Queue()
        self._from_bot: asyncio.Queue[pb.PlayRequest] = asyncio.Queue(1)
        self.exited: asyncio.Future[Exit] = asyncio.Future()

    def send_to_bot(self, response: pb.PlayResponse | None) -> None:
        """Queue a message for the bot. None closes the stream."""
        self._to_bot.put_nowait(response)

    async def receive_from_bot(self, seconds: float | None) -> pb.PlayRequest | None:
        """Return the bot's next message, or None if time runs out or the bot exits first."""
        receiving = asyncio.create_task(self._from_bot.get())
        either: list[asyncio.Future[Any]] = [receiving, self.exited]
        try:
            await asyncio.wait(either, timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
            return receiving.result() if receiving.done() else None
        finally:
            receiving.cancel()

    async def send(self, request: pb.PlayRequest) -> None:
        await self._from_bot.put(request)

    async def receive(self) -> pb.PlayResponse | None:
        return await self._to_bot.get()

    async def close(self) -> None:
        """Do nothing, since the bot may join again."""


class FakeRefereeServer(SeatProxy):
    """Serves any number of fake referees on one listener."""

    address = ""

    @contextlib.asynccontextmanager
    async def fake_referee(self) -> AsyncIterator[FakeReferee]:
        """Add a fake referee. Start the bot with its `address` and `ticket`, and set `exited`."""
        referee = FakeReferee(self.address)
        self.expect(referee.ticket, lambda: referee)
        try:
            yield referee
        finally:
            del self._dialers[referee.ticket]
            referee.send_to_bot(None)


@contextlib.asynccontextmanager
async def serve_fake_referees(host: str, port: int) -> AsyncIterator[FakeRefereeServer]:
    server = FakeRefereeServer()
    async with serve_grpc_proxy(server, host, port) as server.address:
        yield server


@contextlib.asynccontextmanager
async def open_fake_referee() -> AsyncIterator[FakeReferee]:
    async with serve_fake_referees(LOOPBACK, 0) as server, server.fake_referee() as referee:
        yield referee

"""Runs a bot with no referee: whoever holds the stage says what it is sent."""

import asyncio
import contextlib
from collections.abc import AsyncIterator
from typing import Any

from leitai.v1 import seat_pb2 as pb
from leitai_common.rpc.seat_proxy import Door, serve_grpc_door
from leitai_common.rpc.server import LOOPBACK
from leitai_common.rpc.tickets import new_ticket
from leitai_runner.processes.bot_process import Exit


class Stage:
    """To the bot's door, it is a link."""

    def __init__(self) -> None:
        self.address = ""
        self.ticket = new_ticket()
        self._to_bot: asyncio.Queue[pb.PlayResponse | None] = asyncio.Queue()
        self._from_bot: asyncio.Queue[pb.PlayRequest] = asyncio.Queue(1)
        self.exited: asyncio.Future[Exit] = asyncio.Future()

    def tell(self, response: pb.PlayResponse | None) -> None:
        """None closes the stream."""
        self._to_bot.put_nowait(response)

    async def hear(self, seconds: float | None) -> pb.PlayRequest | None:
        """None if the time runs out, or the bot exits, first."""
        hearing = asyncio.create_task(self._from_bot.get())
        either: list[asyncio.Future[Any]] = [hearing, self.exited]
        try:
            await asyncio.wait(either, timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
            return hearing.result() if hearing.done() else None
        finally:
            hearing.cancel()

    async def send(self, request: pb.PlayRequest) -> None:
        await self._from_bot.put(request)

    async def receive(self) -> pb.PlayResponse | None:
        return await self._to_bot.get()

    async def close(self) -> None:
        """A bot may join again."""


class StageDoor(Door):
    """One listener's way to any number of stages."""

    address = ""

    @contextlib.asynccontextmanager
    async def stage(self) -> AsyncIterator[Stage]:
        """Start the bot with its `address` and `ticket`, and set `exited`."""
        stage = Stage()
        stage.address = self.address
        self.expect(stage.ticket, lambda: stage)
        try:
            yield stage
        finally:
            del self._dials[stage.ticket]
            stage.tell(None)


@contextlib.asynccontextmanager
async def open_stage_door(host: str, port: int) -> AsyncIterator[StageDoor]:
    door = StageDoor()
    async with serve_grpc_door(door, host, port) as door.address:
        yield door


@contextlib.asynccontextmanager
async def open_stage() -> AsyncIterator[Stage]:
    async with open_stage_door(LOOPBACK, 0) as door, door.stage() as stage:
        yield stage

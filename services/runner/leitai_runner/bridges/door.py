"""Lets bots on other connections through to the seats that are meant for them, and to no other."""

import asyncio
from collections.abc import AsyncIterable, Awaitable, Callable

import grpc

from leitai.v1 import seat_pb2 as pb
from leitai_runner.bridges.link import Link, LinkError, carry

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

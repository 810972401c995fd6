"""What waits to be written to one bot's stream."""

import asyncio
from collections import deque

from leitai.v1.seat_pb2 import PlayResponse


class Outbox:
    """Never blocks its sender and never grows, however little the bot reads."""

    def __init__(self) -> None:
        self.closed: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self.replaced = False
        self._certain: deque[PlayResponse] = deque()
        self._latest: PlayResponse | None = None
        self._wake = asyncio.Event()

    def send(self, message: PlayResponse) -> None:
        """Queue one of the few messages that must arrive."""
        self._certain.append(message)
        self._wake.set()

    def offer(self, message: PlayResponse) -> None:
        """Queue a message in place of any that was offered and is still here."""
        self._latest = message
        self._wake.set()

    def close(self, *, replaced: bool = False) -> None:
        self.replaced = replaced
        self._latest = None
        self.closed.set_result(None)
        self._wake.set()

    async def next(self) -> PlayResponse | None:
        """The next message to write, or None once there will be no more."""
        while not (self._certain or self._latest or self.closed.done()):
            self._wake.clear()
            await self._wake.wait()
        if self._certain:
            return self._certain.popleft()
        message, self._latest = self._latest, None
        return message

"""Holds a person's seat for a whole match, and relays it to whichever tab has the page open."""

import asyncio
import contextlib
import time
from collections.abc import AsyncIterator

import msgspec
from websockets import ConnectionClosed
from websockets.asyncio.server import ServerConnection

from leitai.v1 import seat_pb2 as pb
from leitai_common.rpc.seat_json import JsonEncoder, NotAMessageError, read_request
from leitai_common.rpc.seat_link import DirectLink, LinkError, forward

_RELOAD_SECONDS = 5
"""A tab that has been gone for longer than this was closed, and not reloaded."""


class HumanSeat:
    """Keeps the seat's messages, in both directions, so that a new tab can be sent them all.

    A game may tell a seat something only once, and the referee repeats only its first view.
    """

    def __init__(self) -> None:
        self._messages: list[tuple[float, bytes]] = []
        """Each with the time at which it was sent."""
        self._encoder = JsonEncoder()
        self._requests: asyncio.Queue[pb.PlayRequest] = asyncio.Queue()
        self._open_tick: int | None = None
        self._tab: ServerConnection | None = None
        self._is_stopped = False
        self._changed = asyncio.Event()

    async def hold(self, address: str, ticket: str) -> None:
        """Join the referee, and stay until the match ends."""

        async def requests() -> AsyncIterator[pb.PlayRequest]:
            while True:
                yield await self._requests.get()

        # A lost referee fails the match's own stream too, and the command reports that.
        with contextlib.suppress(LinkError):
            await forward(DirectLink(address), ticket, requests(), self._deliver)

    async def serve(self, tab: ServerConnection) -> None:
        """Give the seat to this tab, until it closes or a newer one takes over."""
        self._tab = tab
        self._wake()
        feeding = asyncio.create_task(self._feed(tab))
        try:
            with contextlib.suppress(ConnectionClosed):
                while True:
                    data = await tab.recv(decode=False)
                    if self._tab is tab:
                        with contextlib.suppress(NotAMessageError):
                            self._take(read_request(data))
        finally:
            feeding.cancel()
            if self._tab is tab:
                self._tab = None
                self._wake()

    def tell(self, message: bytes) -> None:
        self._messages.append((time.monotonic(), message))
        self._wake()

    def stop(self) -> None:
        self._is_stopped = True
        self._wake()

    async def until_closed(self) -> None:
        """Wait until no tab has had the page open for a while."""
        with contextlib.suppress(TimeoutError):
            while True:
                async with asyncio.timeout(None if self._tab else _RELOAD_SECONDS):
                    await self._changed.wait()

    async def _deliver(self, response: pb.PlayResponse) -> None:
        self.tell(self._encoder.encode(response))
        turn = response.observation
        self._open_tick = turn.tick if response.HasField("observation") else None
        # A turn from before a fork is already over, and the next is sent once it is answered.
        if self._open_tick is not None and not (turn.deadline_ms or turn.bank_ms):
            self._take(pb.PlayRequest(action=pb.Action(tick=turn.tick)))

    def _take(self, request: pb.PlayRequest) -> None:
        """Pass a tab's message on, unless it is one that could cost the person a turn."""
        if request.HasField("action") and request.action.tick == self._open_tick:
            action = msgspec.Raw(request.action.action_json or "null")
            self.tell(msgspec.json.encode({"t": "act", "tick": self._open_tick, "actions": action}))
            self._open_tick = None
        elif request.HasField("resign"):
            self.tell(b'{"t":"resign"}')
        elif not request.HasField("ready"):
            return
        self._requests.put_nowait(request)

    async def _feed(self, tab: ServerConnection) -> None:
        sent, earlier = 0, len(self._messages)
        with contextlib.suppress(ConnectionClosed):
            while self._tab is tab and (sent < len(self._messages) or not self._is_stopped):
                if sent == len(self._messages):
                    await self._changed.wait()
                    continue
                sent_at, message = self._messages[sent]
                if sent < earlier:
                    # The page's clocks run from the time at which a message was first sent.
                    age = {"t": "age", "ms": round((time.monotonic() - sent_at) * 1000)}
                    await tab.send(msgspec.json.encode(age), text=True)
                await tab.send(message, text=True)
                sent += 1
            await tab.close(reason="stopped" if self._tab is tab else "replaced")

    def _wake(self) -> None:
        self._changed.set()
        self._changed.clear()

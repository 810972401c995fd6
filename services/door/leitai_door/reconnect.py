"""A link to a seat that reconnects when its connection is lost, unnoticed by the bot."""

import asyncio
import time
from collections.abc import Callable

import grpc

from leitai.v1 import seat_pb2 as pb
from leitai_common.rpc.seat_link import Link, LinkError

RECONNECT_SECONDS = 90
"""How long to retry. By then the seat has used its grace period, and forfeited for silence."""
_RETRY_SECONDS = 0.25
_CONNECT_SECONDS = 5
_FINAL = (grpc.StatusCode.PERMISSION_DENIED, grpc.StatusCode.ABORTED)


class ReconnectingLink:
    def __init__(self, dial: Callable[[], Link], notify: Callable[[str], None]) -> None:
        self._dial = dial
        self._notify = notify
        self._link: Link | None = None
        self._handshake: list[pb.PlayRequest] = []
        self._has_joined = False
        self._has_ended = False
        self._tick = -1
        self._tick_at_last_try = -1
        self._last_action: pb.PlayRequest | None = None

    async def send(self, request: pb.PlayRequest) -> None:
        if request.HasField("action"):
            self._last_action = request
        elif request.WhichOneof("message") in ("join", "ready") and request not in self._handshake:
            self._handshake.append(request)
        if self._link:
            await self._link.send(request)

    async def receive(self) -> pb.PlayResponse | None:
        if not self._has_joined:
            start, self._has_joined = await self._connect(), True
            return start
        while self._link and not self._has_ended:
            try:
                response = await self._link.receive()
            except LinkError as error:
                await self._reconnect(error)
                continue
            if response is None or await self._is_new(response):
                return response
        return None

    async def close(self) -> None:
        link, self._link = self._link, None
        if link:
            await link.close()

    async def _is_new(self, response: pb.PlayResponse) -> bool:
        """Return whether the bot should get `response`.

        A new stream repeats observations. Those that the bot has already seen are answered here.
        """
        self._has_ended = response.HasField("end")
        if not response.HasField("observation"):
            return True
        tick = response.observation.tick
        if tick > self._tick:
            self._tick = tick
            return True
        assert self._link
        if self._last_action and self._last_action.action.tick == tick:
            await self._link.send(self._last_action)
        elif tick < self._tick:
            await self._link.send(pb.PlayRequest(action=pb.Action(tick=tick)))
        return False

    async def _reconnect(self, error: LinkError) -> None:
        give_up_at = time.monotonic() + RECONNECT_SECONDS
        if error.status not in _FINAL:
            self._notify("The connection is lost. Trying again…")
        while error.status not in _FINAL and time.monotonic() < give_up_at:
            await self.close()
            # If ticks were arriving, a proxy may have cut the stream, and a pause would miss one.
            if self._tick == self._tick_at_last_try:
                await asyncio.sleep(_RETRY_SECONDS)
            self._tick_at_last_try = self._tick
            try:
                await self._connect()
            except LinkError as again:
                error = again
            else:
                return self._notify("Back in the match.")
        raise error

    async def _connect(self) -> pb.PlayResponse | None:
        """Open a new link, replay the handshake, and return the `start` message."""
        link = self._dial()
        try:
            async with asyncio.timeout(_CONNECT_SECONDS):
                await link.send(self._handshake[0])
                start = await link.receive()
        except BaseException as error:
            await link.close()
            if isinstance(error, TimeoutError):
                raise LinkError(grpc.StatusCode.UNAVAILABLE, "Nothing answers there.") from None
            raise
        self._link = link
        for request in self._handshake[1:]:
            await link.send(request)
        return start

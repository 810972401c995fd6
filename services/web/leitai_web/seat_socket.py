"""The WebSocket over which a person's page plays their seat, relayed to the seat's gRPC stream.

The page gets the bot protocol's JSON messages, and `{"t": "waiting"}` while there is no seat to
join. It never gets the ticket, so only a session that is still signed in can play.
"""

import asyncio
import contextlib
from collections.abc import AsyncIterator
from enum import IntEnum

import grpc
from starlette.websockets import WebSocket, WebSocketDisconnect

from leitai.v1 import seat_pb2
from leitai.v1.entries_pb2 import GetHumanSeatRequest, GetHumanSeatResponse
from leitai_common.rpc.seat_json import JsonEncoder, NotAMessageError, read_request
from leitai_common.rpc.seat_link import DirectLink, LinkError, forward
from leitai_common.rpc.seat_streams import Throttle
from leitai_core.errors import Blame, LeitaiError
from leitai_web.clients.ladder import LadderClient
from leitai_web.context import NUMBER, AppState
from leitai_web.errors import http_error, not_found
from leitai_web.ui.cookies import SESSION, Cookies, is_same_origin

PATH = "/matches/{match_id}/seat"
WAITING_SECONDS = 1.0
CHECK_SECONDS = 5.0
"""How often, during play, the ladder is asked whether this session still has the seat."""
_MAX_REASON_BYTES = 120


class Close(IntEnum):
    """Why the socket was closed. After any other code, the page connects again."""

    OVER = 4000
    TAKEN = 4001
    """Another tab has joined the seat."""
    REFUSED = 4002
    TRY_AGAIN = 1013


async def serve_seat(app: AppState, socket: WebSocket) -> None:
    # A browser sends our cookies with any site's WebSocket, if it is on this host.
    if not is_same_origin(socket.headers, app.settings.public_url):
        return await socket.close()
    with contextlib.suppress(WebSocketDisconnect):
        await socket.accept()
        code, reason = await _outcome(app, socket)
        await socket.close(code, reason.encode()[:_MAX_REASON_BYTES].decode(errors="ignore"))
    return None


async def _outcome(app: AppState, socket: WebSocket) -> tuple[Close, str]:
    ladder = LadderClient(app.stubs, Cookies(socket, app.settings).get(SESSION))
    try:
        app.throttle.request(socket.client.host if socket.client else "", ladder.credential)
        if not NUMBER.fullmatch(number := socket.path_params["match_id"]):
            raise not_found()
        with app.throttle.playing(ladder.credential):
            await _Relay(socket, ladder, int(number), app.settings.door).run()
    except LinkError as error:
        return Close.TAKEN if error.status is grpc.StatusCode.ABORTED else Close.TRY_AGAIN, ""
    except LeitaiError as raised:
        is_final = raised.blame in (Blame.FORBIDDEN, Blame.MISSING) or raised.code == "NOT_FOUND"
        if raised.code == "SIGN_IN_NEEDED":
            return Close.REFUSED, "You are signed out."
        return Close.REFUSED if is_final else Close.TRY_AGAIN, http_error(raised).message
    return Close.OVER, ""


class _Relay:
    def __init__(self, socket: WebSocket, ladder: LadderClient, match_id: int, door: str) -> None:
        self._socket = socket
        self._ladder = ladder
        self._match_id = match_id
        self._door = door
        self._encoder = JsonEncoder()
        self._throttle = Throttle()

    async def run(self) -> None:
        """Return once the ladder has the game's result, or has dropped it."""
        while (seat := await self._ask()).state in ("queued", "starting"):
            await self._wait(seat.state, seat.games_ahead)
        if seat.state == "open":
            await self._play(seat)
        while (await self._ask()).state != "over":
            await self._wait("saving")

    async def _wait(self, state: str, ahead: int = 0) -> None:
        await self._socket.send_json({"t": "waiting", "state": state, "ahead": ahead})
        await asyncio.sleep(WAITING_SECONDS)

    async def _ask(self) -> GetHumanSeatResponse:
        request = GetHumanSeatRequest(match_id=self._match_id)
        return await self._ladder.call(self._ladder.entries.GetHumanSeat, request)

    async def _play(self, seat: GetHumanSeatResponse) -> None:
        link = DirectLink(self._door or seat.address)
        forwarding = forward(link, seat.ticket, self._requests(), self._deliver)
        tasks = [asyncio.create_task(each) for each in (forwarding, self._until_over())]
        try:
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
        for task in done:
            task.result()

    async def _until_over(self) -> None:
        """Wait until the ladder has dropped the game. Raises if the session has ended."""
        while True:
            await asyncio.sleep(CHECK_SECONDS)
            try:
                if (await self._ask()).state == "over":
                    return
            except LeitaiError as error:
                # A game can go on while the ladder restarts.
                if error.blame is not Blame.UNREACHABLE:
                    raise

    async def _deliver(self, response: seat_pb2.PlayResponse) -> None:
        await self._throttle.useful()
        await self._socket.send_text(self._encoder.encode(response).decode())

    async def _requests(self) -> AsyncIterator[seat_pb2.PlayRequest]:
        while (message := await self._socket.receive())["type"] == "websocket.receive":
            data = message.get("bytes") or (message.get("text") or "").encode()
            with contextlib.suppress(NotAMessageError):
                yield read_request(data)
            await self._throttle.useless(len(data))
        raise WebSocketDisconnect

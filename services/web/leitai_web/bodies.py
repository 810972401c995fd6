"""Reads a request's body, under limits of size and time."""

import asyncio
import contextlib
import tempfile
from collections.abc import AsyncIterator
from http import HTTPStatus

from starlette.requests import Request
from starlette.types import Message

from leitai.v1.seasons_pb2 import GetSeasonRequest
from leitai_core.game import release
from leitai_core.game.boards import MAX_BOARD_BYTES
from leitai_web.refusals import HttpError, bad_request
from leitai_web.visit import Visit, Who

MIB = 1 << 20
SMALL_BYTES = 64 << 10
LONG_FORM_BYTES = 2 * MIB
"""For a form that carries the site's rules, or a roster from its preview."""
ROSTER_BYTES = MIB
BOARD_BYTES = MAX_BOARD_BYTES
GAME_BYTES = release.MAX_BYTES
SILENCE_SECONDS = 60


async def bot_bytes(visit: Visit) -> int:
    request = GetSeasonRequest(season_id=visit.id("season_id"))
    found = await visit.ladder.ask(visit.ladder.seasons.GetSeason, request)
    return found.season.settings.upload_mib * MIB


def limited(request: Request, most: int, slack: int = 0) -> Request:
    """The same request, whose body cannot be read past `most` bytes and a form's `slack`."""
    room = most + slack
    if int(request.headers.get("content-length", 0)) > room:
        raise too_large(most)

    async def receive() -> Message:
        nonlocal room
        try:
            async with asyncio.timeout(SILENCE_SECONDS):
                message = await request.receive()
        except TimeoutError:
            raise HttpError(
                HTTPStatus.REQUEST_TIMEOUT, "TOO_SLOW", "The request stalled. Send it again."
            ) from None
        if message["type"] == "http.disconnect":
            raise bad_request("The request was cut short. Send it again.")
        room -= len(message.get("body", b""))
        if room < 0:
            raise too_large(most)
        return message

    return Request(request.scope, receive)


@contextlib.asynccontextmanager
async def uploaded(visit: Visit, most: int) -> AsyncIterator[bytes]:
    """A body waits on disk until it is whole, so that slow senders hold no memory."""
    account = await visit.require(Who.ENTRANTS)
    with (
        visit.shared.throttle.uploading(account.id),
        tempfile.SpooledTemporaryFile(MIB) as file,
    ):
        async for piece in limited(visit.request, most).stream():
            file.write(piece)
        file.seek(0)
        async with visit.shared.memory:
            yield await asyncio.to_thread(file.read)


def too_large(most: int) -> HttpError:
    size = f"{most // MIB} MiB" if most >= MIB else f"{most >> 10} KiB"
    message = f"That is over the limit of {size}. Send less."
    return HttpError(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, "BODY_TOO_LARGE", message)

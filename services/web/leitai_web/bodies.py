"""Reads request bodies and uploads, under limits of size and time."""

import asyncio
import contextlib
import tempfile
from collections.abc import AsyncIterator, Awaitable, Callable
from http import HTTPStatus

from starlette.requests import Request
from starlette.types import Message

from leitai.v1.seasons_pb2 import GetSeasonRequest
from leitai_core.game import release
from leitai_core.game.boards import MAX_BOARD_BYTES
from leitai_web.context import Access, RequestContext
from leitai_web.errors import HttpError, bad_request

MIB = 1 << 20
SMALL_BYTES = 64 << 10
LONG_FORM_BYTES = 2 * MIB
"""The limit for a form that carries the site's rules, or a roster from its preview."""
ROSTER_BYTES = MIB
BOARD_BYTES = MAX_BOARD_BYTES
GAME_BYTES = release.MAX_BYTES
SILENCE_SECONDS = 60
Limit = int | Callable[[RequestContext], Awaitable[int]]


async def resolve_limit(ctx: RequestContext, limit: Limit) -> int:
    return limit if isinstance(limit, int) else await limit(ctx)


async def bot_bytes(ctx: RequestContext) -> int:
    """Return the upload limit of the season in the path."""
    request = GetSeasonRequest(season_id=ctx.id("season_id"))
    found = await ctx.ladder.call(ctx.ladder.seasons.GetSeason, request)
    return found.season.settings.upload_mib * MIB


def limited(request: Request, max_bytes: int, slack: int = 0) -> Request:
    """Wrap a request so that its body is limited to `max_bytes`, plus `slack` for form fields."""
    remaining = max_bytes + slack
    if int(request.headers.get("content-length", 0)) > remaining:
        raise too_large(max_bytes)

    async def receive() -> Message:
        nonlocal remaining
        try:
            async with asyncio.timeout(SILENCE_SECONDS):
                message = await request.receive()
        except TimeoutError:
            why = "The request stalled. Send it again."
            raise HttpError(HTTPStatus.REQUEST_TIMEOUT, "TOO_SLOW", why) from None
        if message["type"] == "http.disconnect":
            raise bad_request("The request was cut short. Send it again.")
        remaining -= len(message.get("body", b""))
        if remaining < 0:
            raise too_large(max_bytes)
        return message

    return Request(request.scope, receive)


@contextlib.asynccontextmanager
async def uploaded(ctx: RequestContext, max_bytes: int) -> AsyncIterator[bytes]:
    """Yield an upload's bytes, spooled to disk until complete so slow senders hold no memory."""
    account = await ctx.require(Access.ENTRANTS)
    with ctx.app.throttle.uploading(account.id), tempfile.SpooledTemporaryFile(MIB) as file:
        async for piece in limited(ctx.request, max_bytes).stream():
            file.write(piece)
        file.seek(0)
        async with ctx.app.upload_slots:
            yield await asyncio.to_thread(file.read)


def too_large(max_bytes: int) -> HttpError:
    size = f"{max_bytes // MIB} MiB" if max_bytes >= MIB else f"{max_bytes >> 10} KiB"
    message = f"That is over the limit of {size}. Send less."
    return HttpError(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, "BODY_TOO_LARGE", message)

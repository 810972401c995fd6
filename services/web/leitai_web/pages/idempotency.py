"""Makes a form act once. A double click or a reload gets the first answer again.

Each page puts a random value, "once", into its forms. The ladder keeps the answer, so that it
does not matter which replica of the site is asked. An answer may hold a token or a session, so it
is encrypted with a key that only the form's sender can make again.
"""

import asyncio
import contextlib
import hashlib
from collections.abc import Awaitable, Callable
from http import HTTPStatus

import msgspec
from nacl.secret import SecretBox
from starlette.responses import Response

from leitai.v1.site_pb2 import BeginFormRequest, EndFormRequest
from leitai_core.digests import digest_of
from leitai_core.errors import LeitaiError
from leitai_web.pages import cookies
from leitai_web.pages.typed import Typed
from leitai_web.refusals import HttpError
from leitai_web.visit import Visit, Who

_POLL_SECONDS = 0.2
_Stored = tuple[int, list[tuple[bytes, bytes]], bytes]


async def at_most_once(
    visit: Visit, typed: Typed, who: Who, act: Callable[[Visit, Typed], Awaitable[Response]]
) -> Response:
    """Act on a form, if it comes from one of the site's own pages and its sender is `who`."""

    async def check_sender() -> None:
        await visit.require(who)
        cookies.check_proof(visit, typed["proof"])

    if not typed["once"]:
        await check_sender()
        return await act(visit, typed)
    secret = await asyncio.to_thread(_secret, visit.request.scope["path"], typed)
    ladder, box, key = visit.ladder, SecretBox(secret), digest_of(secret)
    while True:
        begun = await ladder.ask(ladder.site.BeginForm, BeginFormRequest(key=key))
        if begun.state != "running":
            break
        await asyncio.sleep(_POLL_SECONDS)
    if begun.state == "done":
        response = _first_answer(box, begun.answer)
        # On a shared computer, a token must not be shown again after its owner has signed out.
        # A form that began or ended a session is the exception: its own cookie is out of date.
        if not cookies.sets_session(response):
            await check_sender()
        return response
    end = EndFormRequest(key=key)
    try:
        await check_sender()
        response = await act(visit, typed)
        stored = (response.status_code, response.raw_headers, response.body)
        end.answer = box.encrypt(msgspec.msgpack.encode(stored))
        return response
    finally:
        # What was done must be told, even if the ladder has gone since.
        with contextlib.suppress(LeitaiError):
            await ladder.ask(ladder.site.EndForm, end)


def _secret(path: str, typed: Typed) -> bytes:
    sent = (path, typed.texts, typed.file_name, digest_of(typed.file))
    return hashlib.sha256(msgspec.json.encode(sent, order="sorted")).digest()


def _first_answer(box: SecretBox, answer: bytes) -> Response:
    if not answer:
        message = "That form was sent earlier, and took effect then. Nothing was done again."
        raise HttpError(HTTPStatus.CONFLICT, "ALREADY_SENT", message)
    status, headers, body = msgspec.msgpack.decode(box.decrypt(answer), type=_Stored)
    response = Response(body, status)
    response.raw_headers = headers
    return response

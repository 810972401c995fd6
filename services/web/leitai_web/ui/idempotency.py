"""Makes forms idempotent: a double click or a reload gets the first response again.

Each page puts a random value, "once", into its forms. The ladder stores the response, so that any
replica of the site can repeat it. A response may hold a token or a session, so it is encrypted with
a key that only the form's sender can derive.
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
from leitai_web.context import Access, RequestContext
from leitai_web.errors import HttpError
from leitai_web.ui import cookies
from leitai_web.ui.submitted_form import SubmittedForm

_POLL_SECONDS = 0.2
_Stored = tuple[int, list[tuple[bytes, bytes]], bytes]


async def at_most_once(
    ctx: RequestContext,
    form: SubmittedForm,
    access: Access,
    handler: Callable[[RequestContext, SubmittedForm], Awaitable[Response]],
) -> Response:
    """Run a form's handler once, if its CSRF token is valid and its sender has this access."""

    async def check_sender() -> None:
        await ctx.require(access)
        cookies.check_csrf_token(ctx, form["proof"])

    if not form["once"]:
        await check_sender()
        return await handler(ctx, form)
    secret = await asyncio.to_thread(_secret, ctx.request.scope["path"], form)
    ladder, box, key = ctx.ladder, SecretBox(secret), digest_of(secret)
    while True:
        begun = await ladder.call(ladder.site.BeginForm, BeginFormRequest(key=key))
        if begun.state != "running":
            break
        await asyncio.sleep(_POLL_SECONDS)
    if begun.state == "done":
        response = _stored_response(box, begun.answer)
        # On a shared computer, a token must not be shown again after its owner has signed out.
        # A form that began or ended a session is the exception: its own cookie is out of date.
        if not cookies.sets_session(response):
            await check_sender()
        return response
    end = EndFormRequest(key=key)
    try:
        await check_sender()
        response = await handler(ctx, form)
        stored = (response.status_code, response.raw_headers, response.body)
        end.answer = box.encrypt(msgspec.msgpack.encode(stored))
        return response
    finally:
        # The action has happened, so return its response even if the ladder is now down.
        with contextlib.suppress(LeitaiError):
            await ladder.call(ladder.site.EndForm, end)


def _secret(path: str, form: SubmittedForm) -> bytes:
    sent = (path, form.texts, form.file_name, digest_of(form.file))
    return hashlib.sha256(msgspec.json.encode(sent, order="sorted")).digest()


def _stored_response(box: SecretBox, answer: bytes) -> Response:
    if not answer:
        message = "That form was sent earlier, and took effect then. Nothing was done again."
        raise HttpError(HTTPStatus.CONFLICT, "ALREADY_SENT", message)
    status, headers, body = msgspec.msgpack.decode(box.decrypt(answer), type=_Stored)
    response = Response(body, status)
    response.raw_headers = headers
    return response

"""Pages for signing in through an OpenID Connect provider, or connecting an account to one.

Each unfinished sign-in is kept in its own cookie, named after its state. So replicas share nothing,
tabs do not disturb each other, and only the browser that began a sign-in can finish it.
"""

import hmac
import logging
from dataclasses import dataclass
from http import HTTPStatus

import msgspec
from starlette.responses import Response

from leitai.v1.accounts_pb2 import SignInExternallyRequest
from leitai_core.errors import LeitaiError
from leitai_web.clients.ladder import LadderClient
from leitai_web.context import Access, RequestContext, Route
from leitai_web.errors import HttpError, forbidden, http_error
from leitai_web.oidc import provider
from leitai_web.oidc.claims import Person, person_from
from leitai_web.oidc.provider import Authorization
from leitai_web.pages.account import account_page
from leitai_web.pages.sign_in import signed_in
from leitai_web.settings import Oidc
from leitai_web.ui import cookies
from leitai_web.ui.cookies import OIDC, cookies_of
from leitai_web.ui.forms import Form, redirect
from leitai_web.ui.rendering import render, with_error_status
from leitai_web.ui.submitted_form import SubmittedForm

_MAX_ATTEMPTS = 5
"""The most unfinished sign-ins to keep. More could make the headers too long for a proxy."""
_log = logging.getLogger(__name__)
_CALLBACK = "/sign-in/oidc/callback"
_NO_PROVIDER = "This site has no sign-in provider. Use a password."
_MAX_PARAMETER_LENGTH = 200


@dataclass(frozen=True)
class Purpose:
    """What to do once the provider has said who the visitor is."""

    next: str = ""
    invitation: str = ""
    has_unsent_form: bool = False
    """Another tab holds a form, to be sent after signing in."""
    session_proof: str = ""
    """Set only to connect the identity to an account: it stands for the session that asked."""


@dataclass(frozen=True)
class Attempt:
    authorization: Authorization
    purpose: Purpose


def _save_attempt(ctx: RequestContext, response: Response, attempt: Attempt) -> None:
    jar = cookies_of(ctx)
    # Drop the oldest attempts, whose cookies browsers send first.
    for name in jar.names(OIDC)[: 1 - _MAX_ATTEMPTS]:
        jar.set(response, name, "")
    text = msgspec.json.encode(attempt).decode()
    jar.set(response, _cookie_name(attempt.authorization.state), text)


def _load_attempt(ctx: RequestContext, state: str) -> Attempt | None:
    try:
        attempt = msgspec.json.decode(cookies_of(ctx).get(_cookie_name(state)), type=Attempt)
    except msgspec.DecodeError:
        return None
    return attempt if attempt.authorization.state == state else None


def _cookie_name(state: str) -> str:
    return f"{OIDC}.{state}"


async def _begin_sign_in(ctx: RequestContext) -> Response:
    """Redirect to the provider. This is a GET, as `form-action 'self'` bars forms from doing so."""
    if not (oidc := ctx.app.settings.oidc):
        return redirect(ctx, "/", _NO_PROVIDER)
    purpose = Purpose(
        _parameter(ctx, "next"), _parameter(ctx, "invitation"), bool(_parameter(ctx, "unsent"))
    )
    try:
        url, attempt = await _begin(ctx, oidc, purpose)
    except LeitaiError as error:
        return _failure_page(ctx, purpose, error)
    response = redirect(ctx, url)
    _save_attempt(ctx, response, attempt)
    return response


async def _begin_connecting(ctx: RequestContext, form: SubmittedForm) -> Response:
    if not (oidc := ctx.app.settings.oidc):
        return redirect(ctx, "/account", _NO_PROVIDER)
    url, attempt = await _begin(ctx, oidc, Purpose(session_proof=_session_proof(ctx)))
    response = render(ctx, "oidc_leaving", url=url)
    # Unlike a redirect, this is a new navigation, to which `form-action` does not apply.
    response.headers["Refresh"] = f"0; url={url}"
    _save_attempt(ctx, response, attempt)
    return response


async def _begin(ctx: RequestContext, oidc: Oidc, purpose: Purpose) -> tuple[str, Attempt]:
    ctx.app.throttle.asking_provider(ctx.address)
    url, authorization = await provider.begin(oidc, ctx.origin + _CALLBACK)
    return url, Attempt(authorization, purpose)


async def _callback(ctx: RequestContext) -> Response:
    if not (oidc := ctx.app.settings.oidc):
        return redirect(ctx, "/", _NO_PROVIDER)
    if not (attempt := _load_attempt(ctx, _parameter(ctx, "state"))):
        return await _unknown_attempt(ctx)
    try:
        person = await _identify(ctx, oidc, attempt)
        finish = _connect if attempt.purpose.session_proof else _sign_in
        response = await finish(ctx, oidc, person, attempt.purpose)
    except LeitaiError as error:
        response = _failure_page(ctx, attempt.purpose, error)
    cookies_of(ctx).set(response, _cookie_name(attempt.authorization.state), "")
    return response


async def _unknown_attempt(ctx: RequestContext) -> Response:
    """Answer a callback with no matching cookie: a reload, or a link from another browser."""
    if _parameter(ctx, "error"):
        # Not every provider sends the state back with an error.
        return _failure_page(ctx, Purpose(), _denial())
    if name := (await ctx.get_site()).account.name:
        notice = f"You are already signed in, as {name}. Nothing has changed."
        return redirect(ctx, "/account", notice)
    message = (
        "This sign-in is over: it was used, took too long, or began in another browser. "
        "Allow cookies, and try again."
    )
    stale = HttpError(HTTPStatus.BAD_REQUEST, "STALE_SIGN_IN", message)
    return _failure_page(ctx, Purpose(), stale)


async def _identify(ctx: RequestContext, oidc: Oidc, attempt: Attempt) -> Person:
    ctx.app.throttle.asking_provider(ctx.address)
    error, code = _parameter(ctx, "error"), ctx.request.query_params.get("code")
    if error or not code:
        if error != "access_denied":
            why = _parameter(ctx, "error_description")
            _log.warning("Sign-in through %s was refused: %r, %r", oidc.issuer, error, why)
        raise _denial()
    claims = await provider.finish(oidc, ctx.origin + _CALLBACK, attempt.authorization, code)
    return person_from(claims, oidc)


async def _sign_in(ctx: RequestContext, oidc: Oidc, person: Person, purpose: Purpose) -> Response:
    # With a credential, the ladder would attach the identity to that credential's account.
    ladder, notice = LadderClient(ctx.app.stubs, ""), ""
    request = SignInExternallyRequest(
        issuer=oidc.issuer, subject=person.subject, email=person.email
    )
    try:
        session = (await ladder.call(ladder.accounts.SignInExternally, request)).session
    except LeitaiError as error:
        if error.code != "NO_ACCOUNT":
            raise
        # Only a request with a username makes an account, so only this one counts as a sign-up.
        request.username, request.full_name = person.username, person.full_name
        request.invitation = purpose.invitation
        with ctx.app.throttle.making_account(ctx.address):
            session = (await ladder.call(ladder.accounts.SignInExternally, request)).session
        notice = "Welcome! Your account is ready."
    if purpose.has_unsent_form:
        notice = "You are signed in. Close this tab, and go back to the one that has your form."
    account = (await RequestContext(ctx.request, ctx.app, session).get_site()).account
    return signed_in(ctx, session, "/rules" if account.must_accept_rules else purpose.next, notice)


async def _connect(ctx: RequestContext, oidc: Oidc, person: Person, purpose: Purpose) -> Response:
    is_same = hmac.compare_digest(purpose.session_proof.encode(), _session_proof(ctx).encode())
    if not (is_same and (await ctx.get_site()).account.id):
        raise forbidden(
            "SESSION_CHANGED",
            "The session that asked for this has ended, so nothing was connected. Begin again "
            "on your account page.",
        )
    await ctx.ladder.send(SignInExternallyRequest(issuer=oidc.issuer, subject=person.subject))
    return redirect(ctx, "/account", f"You can now sign in with {oidc.label}.")


def _denial() -> HttpError:
    why = "The sign-in was cancelled, or the provider refused it. Try again, or ask the organiser."
    return forbidden("SIGN_IN_DENIED", why)


def _session_proof(ctx: RequestContext) -> str:
    return cookies.csrf_token(f"connect {ctx.ladder.credential}")


def _parameter(ctx: RequestContext, name: str) -> str:
    """Return a query parameter, truncated and only if it is ASCII, so that it fits in a cookie."""
    text = ctx.request.query_params.get(name, "")
    return text[:_MAX_PARAMETER_LENGTH] if text.isascii() else ""


def _failure_page(ctx: RequestContext, purpose: Purpose, raised: LeitaiError) -> Response:
    error = http_error(raised)
    return with_error_status(render(ctx, "oidc_failed", error=error, purpose=purpose), error)


ROUTES = (
    Route("GET", "/sign-in/oidc", Access.ANYONE, _begin_sign_in),
    Route("GET", _CALLBACK, Access.ANYONE, _callback),
    Route("POST", "/account/oidc", Access.ENTRANTS, Form(_begin_connecting, account_page)),
)

"""Signing in through an OpenID Connect provider, and connecting an account to one."""

import hmac
import logging
from http import HTTPStatus

from starlette.responses import Response

from leitai.v1.accounts_pb2 import SignInExternallyRequest
from leitai_core.errors import LeitaiError
from leitai_web.ladder import Ladder
from leitai_web.oidc import provider
from leitai_web.oidc.claims import Person, person_from
from leitai_web.pages import cookies, oidc_attempts
from leitai_web.pages.account import account_page
from leitai_web.pages.forms import Form, go
from leitai_web.pages.oidc_attempts import Attempt, Purpose
from leitai_web.pages.rendering import refusing, render
from leitai_web.pages.sessions import signed_in
from leitai_web.pages.typed import Typed
from leitai_web.refusals import HttpError, http_error
from leitai_web.settings import Oidc
from leitai_web.visit import Route, Visit, Who

_log = logging.getLogger(__name__)
_CALLBACK = "/sign-in/oidc/callback"
_NO_PROVIDER = "This site has no sign-in provider. Use a password."
_LONGEST_PARAMETER = 200


async def _begin_sign_in(visit: Visit) -> Response:
    """Reached by a link, since `form-action 'self'` forbids a form's redirect to the provider."""
    if not (oidc := visit.shared.settings.oidc):
        return go(visit, "/", _NO_PROVIDER)
    purpose = Purpose(
        _parameter(visit, "next"),
        _parameter(visit, "invitation"),
        bool(_parameter(visit, "unsent")),
    )
    try:
        url, attempt = await _begin(visit, oidc, purpose)
    except LeitaiError as error:
        return _failed(visit, purpose, error)
    response = go(visit, url)
    oidc_attempts.keep(visit, response, attempt)
    return response


async def _begin_connecting(visit: Visit, typed: Typed) -> Response:
    if not (oidc := visit.shared.settings.oidc):
        return go(visit, "/account", _NO_PROVIDER)
    url, attempt = await _begin(visit, oidc, Purpose(session_proof=_session_proof(visit)))
    response = render(visit, "oidc_leaving", url=url)
    # Unlike a redirect, this is a new navigation, to which `form-action` does not apply.
    response.headers["Refresh"] = f"0; url={url}"
    oidc_attempts.keep(visit, response, attempt)
    return response


async def _begin(visit: Visit, oidc: Oidc, purpose: Purpose) -> tuple[str, Attempt]:
    visit.shared.throttle.asking_provider(visit.address)
    url, authorization = await provider.begin(oidc, visit.origin + _CALLBACK)
    return url, Attempt(authorization, purpose)


async def _callback(visit: Visit) -> Response:
    if not (oidc := visit.shared.settings.oidc):
        return go(visit, "/", _NO_PROVIDER)
    if not (attempt := oidc_attempts.find(visit, _parameter(visit, "state"))):
        return await _without_attempt(visit)
    try:
        person = await _identify(visit, oidc, attempt)
        finish = _connect if attempt.purpose.session_proof else _sign_in
        response = await finish(visit, oidc, person, attempt.purpose)
    except LeitaiError as error:
        response = _failed(visit, attempt.purpose, error)
    oidc_attempts.forget(visit, response, attempt)
    return response


async def _without_attempt(visit: Visit) -> Response:
    """After a reload or the back button, or with a link from another browser."""
    if _parameter(visit, "error"):
        # Not every provider sends the state back with an error.
        return _failed(visit, Purpose(), _denial())
    if name := (await visit.greet()).account.name:
        return go(visit, "/account", f"You are already signed in, as {name}. Nothing has changed.")
    message = (
        "This sign-in is over: it was used, took too long, or began in another browser. "
        "Allow cookies, and try again."
    )
    return _failed(visit, Purpose(), HttpError(HTTPStatus.BAD_REQUEST, "STALE_SIGN_IN", message))


async def _identify(visit: Visit, oidc: Oidc, attempt: Attempt) -> Person:
    visit.shared.throttle.asking_provider(visit.address)
    error, code = _parameter(visit, "error"), visit.request.query_params.get("code")
    if error or not code:
        if error != "access_denied":
            why = _parameter(visit, "error_description")
            _log.warning("Sign-in through %s was refused: %r, %r", oidc.issuer, error, why)
        raise _denial()
    claims = await provider.finish(oidc, visit.origin + _CALLBACK, attempt.authorization, code)
    return person_from(claims, oidc)


async def _sign_in(visit: Visit, oidc: Oidc, person: Person, purpose: Purpose) -> Response:
    # With a credential, the ladder would attach the identity to that credential's account.
    ladder, notice = Ladder(visit.shared.stubs, ""), ""
    request = SignInExternallyRequest(
        issuer=oidc.issuer, subject=person.subject, email=person.email
    )
    try:
        session = (await ladder.ask(ladder.accounts.SignInExternally, request)).session
    except LeitaiError as error:
        if error.code != "NO_ACCOUNT":
            raise
        # Only a request with a username makes an account, so only this one counts as a sign-up.
        request.username, request.full_name = person.username, person.full_name
        request.invitation = purpose.invitation
        with visit.shared.throttle.making_account(visit.address):
            session = (await ladder.ask(ladder.accounts.SignInExternally, request)).session
        notice = "Welcome! Your account is ready."
    if purpose.has_unsent_form:
        notice = "You are signed in. Close this tab, and go back to the one that has your form."
    account = (await Visit(visit.request, visit.shared, session).greet()).account
    return signed_in(
        visit, session, "/rules" if account.must_accept_rules else purpose.next, notice
    )


async def _connect(visit: Visit, oidc: Oidc, person: Person, purpose: Purpose) -> Response:
    is_same = hmac.compare_digest(purpose.session_proof.encode(), _session_proof(visit).encode())
    if not (is_same and (await visit.greet()).account.id):
        raise HttpError(
            HTTPStatus.FORBIDDEN,
            "SESSION_CHANGED",
            "The session that asked for this has ended, so nothing was connected. Begin again "
            "on your account page.",
        )
    await visit.ladder.send(SignInExternallyRequest(issuer=oidc.issuer, subject=person.subject))
    return go(visit, "/account", f"You can now sign in with {oidc.label}.")


def _denial() -> HttpError:
    return HttpError(
        HTTPStatus.FORBIDDEN,
        "SIGN_IN_DENIED",
        "The sign-in was cancelled, or the provider refused it. Try again, or ask the organiser.",
    )


def _session_proof(visit: Visit) -> str:
    return cookies.proof(f"connect {visit.ladder.credential}")


def _parameter(visit: Visit, name: str) -> str:
    """Cut short, and only ASCII, so that it fits in a cookie."""
    text = visit.request.query_params.get(name, "")
    return text[:_LONGEST_PARAMETER] if text.isascii() else ""


def _failed(visit: Visit, purpose: Purpose, raised: LeitaiError) -> Response:
    error = http_error(raised)
    return refusing(render(visit, "oidc_failed", error=error, purpose=purpose), error)


ROUTES = (
    Route("GET", "/sign-in/oidc", Who.ANYONE, _begin_sign_in),
    Route("GET", _CALLBACK, Who.ANYONE, _callback),
    Route("POST", "/account/oidc", Who.ENTRANTS, Form(_begin_connecting, account_page)),
)

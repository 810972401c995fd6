"""Keeps each unfinished OpenID Connect sign-in in a cookie of its own, named after its state.

So replicas share nothing, tabs do not disturb each other, and only the browser that began a
sign-in can finish it.
"""

from dataclasses import dataclass

import msgspec
from starlette.responses import Response

from leitai_web.oidc.provider import Authorization
from leitai_web.pages.cookies import OIDC, cookies_of
from leitai_web.visit import Visit

_MOST_ATTEMPTS = 5
"""More would make every request's headers too long for a proxy."""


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


def keep(visit: Visit, response: Response, attempt: Attempt) -> None:
    jar = cookies_of(visit)
    # Browsers send the oldest first.
    for name in jar.names(OIDC)[: 1 - _MOST_ATTEMPTS]:
        jar.set(response, name, "")
    jar.set(response, _name(attempt.authorization.state), msgspec.json.encode(attempt).decode())


def find(visit: Visit, state: str) -> Attempt | None:
    try:
        attempt = msgspec.json.decode(cookies_of(visit).get(_name(state)), type=Attempt)
    except msgspec.DecodeError:
        return None
    return attempt if attempt.authorization.state == state else None


def forget(visit: Visit, response: Response, attempt: Attempt) -> None:
    cookies_of(visit).set(response, _name(attempt.authorization.state), "")


def _name(state: str) -> str:
    return f"{OIDC}.{state}"

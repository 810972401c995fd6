"""The site's cookies, and its forms' protection against cross-site request forgery (CSRF)."""

import hashlib
import hmac
import re
import secrets
import urllib.parse

from starlette.datastructures import Headers
from starlette.requests import HTTPConnection
from starlette.responses import Response

from leitai_web.context import RequestContext
from leitai_web.errors import forbidden
from leitai_web.settings import Settings

SESSION = "leitai_session"
FORM = "leitai_form"
"""The CSRF secret of a visitor with no session, since the sign-in form needs a token too."""
NOTICE = "leitai_notice"
"""A flash message, shown on the next page."""
OIDC = "leitai_oidc"
"""A sign-in that is under way at the provider. There may be several, each named OIDC.STATE."""
_MAX_AGE_SECONDS = {SESSION: 30 * 86400, FORM: None, NOTICE: 60, OIDC: 1800}


class Cookies:
    def __init__(self, request: HTTPConnection, settings: Settings) -> None:
        self._request = request
        is_https = request.scope["scheme"] in ("https", "wss")
        self._secure = is_https or settings.public_url.startswith("https:")
        # With this prefix, a browser accepts the cookie from no other host, even a sibling domain.
        self._prefix = "__Host-" if self._secure else ""

    def get(self, name: str) -> str:
        return urllib.parse.unquote(self._request.cookies.get(self._prefix + name, ""))

    def names(self, kind: str) -> list[str]:
        """Return the names of the cookies that are called `kind`.SUFFIX."""
        pattern = re.compile(rf"{self._prefix}({kind}\.\w+)", re.ASCII)
        return [found[1] for name in self._request.cookies if (found := pattern.fullmatch(name))]

    def set(self, response: Response, name: str, value: str) -> None:
        """Set a cookie, or remove it if the value is empty."""
        response.set_cookie(
            self._prefix + name,
            urllib.parse.quote(value, safe=""),
            max_age=_MAX_AGE_SECONDS[name.partition(".")[0]] if value else 0,
            secure=self._secure,
            httponly=True,
            samesite="lax",
        )


def cookies_of(ctx: RequestContext) -> Cookies:
    return Cookies(ctx.request, ctx.app.settings)


def sets_session(response: Response) -> bool:
    names = (each.partition("=")[0] for each in response.headers.getlist("set-cookie"))
    return any(name.endswith(SESSION) for name in names)


def form_secret(ctx: RequestContext) -> str:
    """Return the visitor's CSRF secret. If it is new, the page must set it as the FORM cookie."""
    return ctx.ladder.credential or cookies_of(ctx).get(FORM) or secrets.token_urlsafe(24)


def csrf_token(secret: str) -> str:
    return hmac.new(secret.encode(), b"form", hashlib.sha256).hexdigest()


def is_same_origin(headers: Headers, public_url: str) -> bool:
    """Return False if a browser sent a request from another origin, even another port of ours."""
    if site := headers.get("sec-fetch-site"):
        return site in ("same-origin", "none")
    if (origin := headers.get("origin")) is None:
        return True
    return origin.partition("://")[2] == headers.get("host") or (
        bool(public_url) and origin == public_url
    )


def check_origin(ctx: RequestContext) -> None:
    if not is_same_origin(ctx.request.headers, ctx.origin):
        raise forbidden(
            "FOREIGN_FORM",
            "That form came from another site, so nothing was done. If it was this site's own, "
            "its operator must set `--public-url`.",
        )


def check_csrf_token(ctx: RequestContext, given: str) -> None:
    if not hmac.compare_digest(given.encode(), csrf_token(form_secret(ctx)).encode()):
        why = "That form was out of date, so nothing was done. Allow cookies, and send it again."
        raise forbidden("STALE_FORM", why)

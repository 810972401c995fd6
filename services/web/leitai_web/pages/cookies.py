"""The site's cookies, and the proof that a form came from one of its own pages."""

import hashlib
import hmac
import re
import secrets
import urllib.parse
from http import HTTPStatus

from starlette.requests import Request
from starlette.responses import Response

from leitai_web.refusals import HttpError
from leitai_web.settings import Settings
from leitai_web.visit import Visit

SESSION = "leitai_session"
FORM = "leitai_form"
"""A stranger's secret, since signing in needs a proof too."""
NOTICE = "leitai_notice"
"""What to tell the visitor on the next page."""
OIDC = "leitai_oidc"
"""A sign-in that is under way at the provider. There may be several, each named OIDC.STATE."""
_SECONDS = {SESSION: 30 * 86400, FORM: None, NOTICE: 60, OIDC: 1800}


class Cookies:
    def __init__(self, request: Request, settings: Settings) -> None:
        self._request = request
        self._secure = (
            settings.public_url.startswith("https:") or request.scope["scheme"] == "https"
        )
        # A browser takes such a cookie from no other host, not even a sibling domain.
        self._prefix = "__Host-" if self._secure else ""

    def get(self, name: str) -> str:
        return urllib.parse.unquote(self._request.cookies.get(self._prefix + name, ""))

    def names(self, kind: str) -> list[str]:
        """Those of the cookies that are named `kind`.SUFFIX."""
        pattern = re.compile(rf"{self._prefix}({kind}\.\w+)", re.ASCII)
        return [found[1] for name in self._request.cookies if (found := pattern.fullmatch(name))]

    def set(self, response: Response, name: str, value: str) -> None:
        """An empty value removes it."""
        response.set_cookie(
            self._prefix + name,
            urllib.parse.quote(value, safe=""),
            max_age=_SECONDS[name.partition(".")[0]] if value else 0,
            secure=self._secure,
            httponly=True,
            samesite="lax",
        )


def cookies_of(visit: Visit) -> Cookies:
    return Cookies(visit.request, visit.shared.settings)


def sets_session(response: Response) -> bool:
    names = (each.partition("=")[0] for each in response.headers.getlist("set-cookie"))
    return any(name.endswith(SESSION) for name in names)


def form_secret(visit: Visit) -> str:
    """If it is new, the page that uses it must set it as the cookie FORM."""
    return visit.ladder.credential or cookies_of(visit).get(FORM) or secrets.token_urlsafe(24)


def proof(secret: str) -> str:
    return hmac.new(secret.encode(), b"form", hashlib.sha256).hexdigest()


def check_origin(visit: Visit) -> None:
    """Browsers say where a form was. A port of the same host is another site, with our cookies."""
    headers = visit.request.headers
    if site := headers.get("sec-fetch-site"):
        is_ours = site in ("same-origin", "none")
    else:
        origin = headers.get("origin", visit.origin)
        is_ours = origin == visit.origin or origin.partition("://")[2] == headers.get("host")
    if not is_ours:
        raise HttpError(
            HTTPStatus.FORBIDDEN,
            "FOREIGN_FORM",
            "That form came from another site, so nothing was done. If it was this site's own, "
            "its operator must set `--public-url`.",
        )


def check_proof(visit: Visit, given: str) -> None:
    if not hmac.compare_digest(given.encode(), proof(form_secret(visit)).encode()):
        raise HttpError(
            HTTPStatus.FORBIDDEN,
            "STALE_FORM",
            "That form was out of date, so nothing was done. Allow cookies, and send it again.",
        )

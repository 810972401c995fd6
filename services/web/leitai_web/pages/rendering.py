"""Fills a template, and sends it under the pages' content security policy."""

import secrets
import urllib.parse
from dataclasses import dataclass

import jinja2
from starlette.responses import HTMLResponse, Response

from leitai_web import assets
from leitai_web.pages import cookies, words
from leitai_web.refusals import HttpError
from leitai_web.visit import NUMBER, Visit

PAGE_ROWS = 50
# Scripts go by nonce and not by 'self', because games' viewers are served from this origin too.
_POLICY = (
    "default-src 'none'; script-src 'nonce-{nonce}'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; frame-src 'self'; worker-src 'none'; form-action 'self'; "
    "base-uri 'none'; frame-ancestors 'none'"
)
_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("leitai_web"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_TEMPLATES.filters |= {each.__name__: each for each in words.FILTERS}
_TEMPLATES.globals["assets"] = assets.ADDRESSES


def render(visit: Visit, template: str, **values: object) -> Response:
    jar, secret, nonce = cookies.cookies_of(visit), cookies.form_secret(visit), secrets.token_hex()
    greeting, query = visit.greeting, visit.request.query_params
    oidc = visit.shared.settings.oidc

    def here(**changes: object) -> str:
        """This page, with its query changed."""
        kept = {name: value for name, value in {**query, **changes}.items() if value}
        return f"?{urllib.parse.urlencode(kept)}"

    text = _TEMPLATES.get_template(f"{template}.html").render(
        site=greeting and greeting.site,
        me=greeting.account if greeting and greeting.account.id else None,
        greeting=greeting,
        origin=visit.origin,
        provider=oidc and oidc.label,
        path=visit.request.scope["path"],
        query=query,
        here=here,
        nonce=nonce,
        once=secrets.token_urlsafe(),
        proof=cookies.proof(secret),
        notice=jar.get(cookies.NOTICE),
        failure=getattr(visit.request.state, "failure", None),
        **values,
    )
    response = HTMLResponse(text, headers={"Content-Security-Policy": _POLICY.format(nonce=nonce)})
    if secret not in (visit.ladder.credential, jar.get(cookies.FORM)):
        jar.set(response, cookies.FORM, secret)
    if jar.get(cookies.NOTICE):
        jar.set(response, cookies.NOTICE, "")
    return response


def queried(visit: Visit, name: str) -> int:
    """A number in the query, or 0."""
    text = visit.request.query_params.get(name, "")
    return int(text) if NUMBER.fullmatch(text) else 0


def refusing(page: Response, error: HttpError) -> Response:
    """Give a page the status and the headers of the error that it shows."""
    page.status_code = error.status
    page.headers.update(error.headers)
    return page


@dataclass(frozen=True)
class Paging:
    number: int
    size: int

    @classmethod
    def of(cls, visit: Visit) -> "Paging":
        return cls(min(max(1, queried(visit, "page")), 1_000_000), PAGE_ROWS)

    @property
    def offset(self) -> int:
        return (self.number - 1) * self.size

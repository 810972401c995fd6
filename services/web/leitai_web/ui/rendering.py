"""Renders a page's Jinja template under the content security policy, and handles paging."""

import secrets
import urllib.parse
from dataclasses import dataclass

import jinja2
from starlette.responses import HTMLResponse, Response

from leitai_web.context import NUMBER, RequestContext
from leitai_web.errors import HttpError
from leitai_web.files import assets
from leitai_web.ui import cookies, formatting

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
_TEMPLATES.filters |= {each.__name__: each for each in formatting.FILTERS}
_TEMPLATES.globals["assets"] = assets.URLS


def render(ctx: RequestContext, template: str, **values: object) -> Response:
    jar, secret, nonce = cookies.cookies_of(ctx), cookies.form_secret(ctx), secrets.token_hex()
    site_info, query = ctx.site_info, ctx.request.query_params
    oidc = ctx.app.settings.oidc

    def here(**changes: object) -> str:
        """Return this page's URL with its query changed."""
        kept = {name: value for name, value in {**query, **changes}.items() if value}
        return f"?{urllib.parse.urlencode(kept)}"

    text = _TEMPLATES.get_template(f"{template}.html").render(
        site=site_info and site_info.site,
        me=site_info.account if site_info and site_info.account.id else None,
        site_info=site_info,
        origin=ctx.origin,
        provider=oidc and oidc.label,
        path=ctx.request.scope["path"],
        query=query,
        here=here,
        nonce=nonce,
        once=secrets.token_urlsafe(),
        proof=cookies.csrf_token(secret),
        notice=jar.get(cookies.NOTICE),
        failure=getattr(ctx.request.state, "failure", None),
        **values,
    )
    response = HTMLResponse(text, headers={"Content-Security-Policy": _POLICY.format(nonce=nonce)})
    if secret not in (ctx.ladder.credential, jar.get(cookies.FORM)):
        jar.set(response, cookies.FORM, secret)
    if jar.get(cookies.NOTICE):
        jar.set(response, cookies.NOTICE, "")
    return response


def query_number(ctx: RequestContext, name: str) -> int:
    """Return a numeric query parameter, or 0 if it is missing or malformed."""
    text = ctx.request.query_params.get(name, "")
    return int(text) if NUMBER.fullmatch(text) else 0


def with_error_status(page: Response, error: HttpError) -> Response:
    """Give a page the status and the headers of the error that it shows."""
    page.status_code = error.status
    page.headers.update(error.headers)
    return page


@dataclass(frozen=True)
class Paging:
    number: int
    size: int

    @classmethod
    def of(cls, ctx: RequestContext) -> "Paging":
        return cls(min(max(1, query_number(ctx, "page")), 1_000_000), PAGE_ROWS)

    @property
    def offset(self) -> int:
        return (self.number - 1) * self.size

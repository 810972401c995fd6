"""Serves the site's stylesheets, scripts and icon from the `static` folder."""

from pathlib import Path

from starlette.responses import Response

from leitai_core.digests import digest_of
from leitai_core.local.bundled import BUNDLED
from leitai_web.context import Access, RequestContext, Route
from leitai_web.errors import not_found

_STATIC = Path(__file__).parents[1] / "static"
_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
CACHE_FOR_EVER = {"Cache-Control": "public, max-age=31536000, immutable"}
FILES = {
    path.name: path.read_bytes()
    for path in (*_STATIC.iterdir(), BUNDLED / "viewer/src/address.js")
    if path.suffix in _TYPES
}
URLS = {name: f"/static/{name}?v={digest_of(data)[-12:]}" for name, data in FILES.items()}
"""Each URL holds its file's digest, so that browsers can cache the file for ever."""


async def _asset(ctx: RequestContext) -> Response:
    if (name := ctx.request.path_params["name"]) not in FILES:
        raise not_found()
    return Response(FILES[name], headers=CACHE_FOR_EVER, media_type=_TYPES[Path(name).suffix])


ROUTES = (Route("GET", "/static/{name}", Access.ANYONE, _asset),)

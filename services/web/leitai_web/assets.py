"""The site's own styles, scripts and icon."""

from pathlib import Path

from starlette.responses import Response

from leitai_core.digests import digest_of
from leitai_web.refusals import not_found
from leitai_web.visit import Route, Visit, Who

_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
FILES = {
    path.name: path.read_bytes()
    for path in Path(__file__).with_name("static").iterdir()
    if path.suffix in _TYPES
}
ADDRESSES = {name: f"/static/{name}?v={digest_of(data)[-12:]}" for name, data in FILES.items()}
"""Each changes with its file, so that a browser may keep that for ever."""


async def _asset(visit: Visit) -> Response:
    if (name := visit.request.path_params["name"]) not in FILES:
        raise not_found()
    headers = {"Cache-Control": "public, max-age=31536000, immutable"}
    return Response(FILES[name], headers=headers, media_type=_TYPES[Path(name).suffix])


ROUTES = (Route("GET", "/static/{name}", Who.ANYONE, _asset),)

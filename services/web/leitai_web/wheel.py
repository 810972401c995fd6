"""Serves the wheel of the package that the site runs."""

from collections.abc import AsyncIterator

from starlette.responses import Response, StreamingResponse

from leitai_web.downloads import BYTES
from leitai_web.file_cache import PIECE_BYTES
from leitai_web.handouts import Package
from leitai_web.refusals import not_found
from leitai_web.visit import Route, Visit, Who


def wheel_path(package: Package) -> str:
    return f"/install/{package.wheel_name}"


async def _wheel(visit: Visit) -> Response:
    package = await visit.shared.handouts.package()
    if visit.request.path_params["wheel"] != package.wheel_name:
        raise not_found("This site runs another build of Leitai. Copy the line at /start again.")

    # Written whole, it would be copied into the buffer of every slow connection.
    async def pieces() -> AsyncIterator[bytes]:
        for offset in range(0, len(package.wheel), PIECE_BYTES):
            yield package.wheel[offset : offset + PIECE_BYTES]

    headers = {
        "Content-Length": str(len(package.wheel)),
        # Its name changes with its bytes.
        "Cache-Control": "public, max-age=31536000, immutable",
    }
    return StreamingResponse(pieces(), headers=headers, media_type=BYTES)


ROUTES = (Route("GET", "/install/{wheel}", Who.ANYONE, _wheel),)

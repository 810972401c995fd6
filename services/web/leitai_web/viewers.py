"""Games' viewers, which are other people's code, and the frame that holds one in."""

import asyncio
import base64
import functools
import gzip
import hashlib
from http import HTTPStatus

from starlette.responses import HTMLResponse, Response

from leitai_core.digests import is_digest
from leitai_core.game.release import VIEWER
from leitai_web import assets
from leitai_web.games import Game
from leitai_web.refusals import not_found
from leitai_web.visit import Route, Visit, Who

# A browser takes the hash once it has tidied the line ends.
_SCRIPT = assets.FILES["frame.js"].replace(b"\r\n", b"\n")
_SCRIPT_HASH = base64.b64encode(hashlib.sha256(_SCRIPT).digest()).decode()
# With no origin and no network, a viewer has only what the page around it posts in.
_FRAME_POLICY = (
    f"sandbox allow-scripts; default-src 'none'; script-src 'sha256-{_SCRIPT_HASH}' blob: "
    "'wasm-unsafe-eval'; worker-src blob:; style-src 'unsafe-inline'; img-src data:; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'self'"
)
_FRAME = f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="color-scheme" content="light dark">
<title>Viewer</title>
<style>{assets.FILES["frame.css"].decode()}</style>
<main></main>
<script type="module">{_SCRIPT.decode()}</script>
"""


async def _frame(visit: Visit) -> Response:
    return HTMLResponse(_FRAME, headers={"Content-Security-Policy": _FRAME_POLICY})


async def _active(visit: Visit) -> Response:
    return await _viewer(visit, await visit.shared.games.named(visit.request.path_params["game"]))


async def _of_engine(visit: Visit) -> Response:
    path = visit.request.path_params
    if not is_digest(digest := f"sha256:{path['engine_digest'].removeprefix('sha256:')}"):
        raise not_found("That is not an engine's digest. Check the address.")
    return await _viewer(visit, await visit.shared.games.with_engine(path["game"], digest))


async def _viewer(visit: Visit, game: Game) -> Response:
    script = await visit.shared.games.file(game, VIEWER)
    # A later release may mend the viewer of an engine, so a browser asks each time.
    headers = {
        "ETag": f'W/"{game.release.files[VIEWER]}"',
        "Cache-Control": "no-cache",
        "Vary": "Accept-Encoding",
        "Access-Control-Allow-Origin": "*",
    }
    if headers["ETag"] in visit.request.headers.get("if-none-match", ""):
        return Response(status_code=HTTPStatus.NOT_MODIFIED, headers=headers)
    if "gzip" in visit.request.headers.get("accept-encoding", ""):
        script, headers["Content-Encoding"] = await asyncio.to_thread(_packed, script), "gzip"
    return Response(script, headers=headers, media_type="text/javascript")


@functools.lru_cache(8)
def _packed(script: bytes) -> bytes:
    return gzip.compress(script, 6)


ROUTES = (
    Route("GET", "/viewer", Who.ANYONE, _frame),
    Route("GET", "/cartridges/{game}/viz.js", Who.ANYONE, _active),
    Route("GET", "/cartridges/{game}/{engine_digest}/viz.js", Who.ANYONE, _of_engine),
)

"""Serves games' viewer scripts, which are untrusted, and the sandboxed frame that runs them."""

import asyncio
import base64
import functools
import gzip
import hashlib
from http import HTTPStatus

from starlette.responses import HTMLResponse, Response

from leitai_core.digests import is_digest
from leitai_core.game.release import VIEWER
from leitai_web.clients.registry import Game
from leitai_web.context import Access, RequestContext, Route
from leitai_web.errors import not_found
from leitai_web.files import assets

# A browser normalises line endings before it hashes a script.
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


async def _frame(ctx: RequestContext) -> Response:
    return HTMLResponse(_FRAME, headers={"Content-Security-Policy": _FRAME_POLICY})


async def _active_viewer(ctx: RequestContext) -> Response:
    return await _viewer(ctx, await ctx.app.games.named(ctx.request.path_params["game"]))


async def _engine_viewer(ctx: RequestContext) -> Response:
    path = ctx.request.path_params
    if not is_digest(digest := f"sha256:{path['engine_digest'].removeprefix('sha256:')}"):
        raise not_found("That is not an engine's digest. Check the address.")
    return await _viewer(ctx, await ctx.app.games.with_engine(path["game"], digest))


async def _viewer(ctx: RequestContext, game: Game) -> Response:
    script = await ctx.app.games.file(game, VIEWER)
    # A later release may fix an engine's viewer, so browsers must revalidate it.
    headers = {
        "ETag": f'W/"{game.release.files[VIEWER]}"',
        "Cache-Control": "no-cache",
        "Vary": "Accept-Encoding",
        "Access-Control-Allow-Origin": "*",
    }
    if headers["ETag"] in ctx.request.headers.get("if-none-match", ""):
        return Response(status_code=HTTPStatus.NOT_MODIFIED, headers=headers)
    if "gzip" in ctx.request.headers.get("accept-encoding", ""):
        script, headers["Content-Encoding"] = await asyncio.to_thread(_gzipped, script), "gzip"
    return Response(script, headers=headers, media_type="text/javascript")


@functools.lru_cache(8)
def _gzipped(script: bytes) -> bytes:
    return gzip.compress(script, 6)


ROUTES = (
    Route("GET", "/viewer", Access.ANYONE, _frame),
    Route("GET", "/cartridges/{game}/viz.js", Access.ANYONE, _active_viewer),
    Route("GET", "/cartridges/{game}/{engine_digest}/viz.js", Access.ANYONE, _engine_viewer),
)

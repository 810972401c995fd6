"""Serves games' viewer scripts, which are untrusted, and the sandboxed frame that runs them."""

import asyncio
import base64
import functools
import gzip
import hashlib
from collections.abc import Awaitable, Callable
from http import HTTPStatus

from starlette.responses import HTMLResponse, Response

from leitai_core.digests import is_digest
from leitai_core.game.release import VIEWER
from leitai_core.local.bundled import BUNDLED
from leitai_web.clients.registry import Game
from leitai_web.context import Access, RequestContext, Route
from leitai_web.files import assets

_PLAIN_PATH = "/viewer/plain.js"
# With no origin and no network, a viewer has only what the page around it posts in.
_FRAME_POLICY = (
    "sandbox allow-scripts; default-src 'none'; script-src 'sha256-{digest}' blob: "
    "'wasm-unsafe-eval'; worker-src blob:; style-src 'unsafe-inline'; img-src data:; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'self'"
)
_FRAME = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="color-scheme" content="light dark">
<title>Viewer</title>
<style>{style}</style>
<main></main>
<script type="module">{script}</script>
"""


def _frame(script_name: str) -> Callable[[RequestContext], Awaitable[Response]]:
    """Return the handler of a frame that runs one of the site's scripts."""
    # A browser normalises line endings before it hashes a script.
    script = assets.FILES[script_name].replace(b"\r\n", b"\n")
    digest = base64.b64encode(hashlib.sha256(script).digest()).decode()
    page = _FRAME.format(style=assets.FILES["frame.css"].decode(), script=script.decode())
    headers = {"Content-Security-Policy": _FRAME_POLICY.format(digest=digest)}

    async def handler(ctx: RequestContext) -> Response:
        return HTMLResponse(page, headers=headers)

    return handler


async def seat_viewer(ctx: RequestContext, game: Game) -> str:
    """Return the URL path of the script with which a person plays a game.

    If the game has no viewer, or one from before people could play, that is the plain one.
    """
    served = await ctx.app.games.with_engine(game.slug, game.release.engine_digest)
    can_seat = served.viewer and b"mountSeat" in await ctx.app.games.file(served, VIEWER)
    return served.viewer if can_seat else _PLAIN_PATH


async def _plain_viewer(ctx: RequestContext) -> Response:
    script = await asyncio.to_thread((BUNDLED / "viewer/dist/plain.js").read_bytes)
    return Response(script, media_type="text/javascript")


async def _active_viewer(ctx: RequestContext) -> Response:
    return await _viewer(ctx, await ctx.app.games.named(ctx.request.path_params["game"]))


async def _engine_viewer(ctx: RequestContext) -> Response:
    path = ctx.request.path_params
    if not is_digest(digest := f"sha256:{path['engine_digest'].removeprefix('sha256:')}"):
        # It can only be the second half of a game's name.
        name = f"{path['game']}/{path['engine_digest']}"
        return await _viewer(ctx, await ctx.app.games.named(name))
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
    Route("GET", "/viewer", Access.ANYONE, _frame("frame.js")),
    Route("GET", "/viewer/seat", Access.ANYONE, _frame("seat_frame.js")),
    Route("GET", _PLAIN_PATH, Access.ANYONE, _plain_viewer),
    Route("GET", "/cartridges/{game}/{engine_digest}/viz.js", Access.ANYONE, _engine_viewer),
    Route("GET", "/cartridges/{game}/viz.js", Access.ANYONE, _active_viewer),
)

"""Download routes: replays, logs, boards, sources, standings as CSV, and the wheel.

Pages and the API serve the same files. None has a type that a browser would run.
"""

import re
from collections.abc import AsyncIterator
from pathlib import PurePosixPath

from starlette.responses import Response, StreamingResponse

from leitai.v1.entries_pb2 import DownloadRequest
from leitai.v1.seasons_pb2 import GetAnchorScoresRequest, GetStandingsRequest, Standing
from leitai_core.game.names import file_stem
from leitai_web.context import Access, RequestContext, Route
from leitai_web.errors import not_found
from leitai_web.files.assets import CACHE_FOR_EVER
from leitai_web.files.distribution import PIECE_BYTES
from leitai_web.files.spreadsheets import anchors_sheet, standings_sheet

_TYPES = {"replay": "application/gzip", "board": "application/json", "sources": "application/zip"}
TEXT = "text/plain; charset=utf-8"
BYTES = "application/octet-stream"
_ROWS_AT_ONCE = 1000


def content_disposition(name: str, disposition: str = "attachment") -> dict[str, str]:
    plain = re.sub(r"[^A-Za-z0-9._-]", "_", PurePosixPath(name).name)
    return {"Content-Disposition": f'{disposition}; filename="{plain}"'}


def _ladder_file(kind: str, path: str, access: Access, if_empty: bytes = b"") -> Route:
    """Return a route that streams a file from the ladder. The path's first parameter is its id."""
    key = path.partition("{")[2].partition("}")[0]

    async def handler(ctx: RequestContext) -> Response:
        is_log = kind == "log"
        seat = ctx.id("seat") if is_log else 0
        request = DownloadRequest(kind=kind, id=ctx.id(key), seat=seat)
        pieces = ctx.ladder.download(request)
        # Read the first piece now, so that an error can still set the response's status.
        first = await anext(pieces)

        async def body() -> AsyncIterator[bytes]:
            yield first.data or if_empty
            async for piece in pieces:
                yield piece.data

        return StreamingResponse(
            body(),
            headers=content_disposition(first.file_name, "inline" if is_log else "attachment"),
            media_type=TEXT if is_log else _TYPES.get(kind, BYTES),
        )

    return Route("GET", path, access, handler)


async def _standings(ctx: RequestContext) -> Response:
    request = GetStandingsRequest(
        season_id=ctx.id("season_id"),
        table=ctx.request.query_params.get("table", ""),
        limit=_ROWS_AT_ONCE,
    )
    # Keyed by entry, since one may move to the next page between two calls.
    rows: dict[int, Standing] = {}
    while True:
        page = await ctx.ladder.call(ctx.ladder.seasons.GetStandings, request)
        rows |= {row.entry_id: row for row in page.standings}
        request.offset += _ROWS_AT_ONCE
        request.table = page.table
        if request.offset >= page.total:
            break
    is_admin = (await ctx.get_site()).account.admin
    is_final = page.table == "final"
    classes = bool(page.season.weight_classes) and not is_final
    sheet = standings_sheet(rows.values(), final=is_final, members=is_admin, classes=classes)
    game = file_stem(page.season.game)
    name = f"{game}-season-{page.season.id}-{page.table.replace(' ', '')}.csv"
    return Response(sheet, headers=content_disposition(name), media_type="text/csv")


async def _anchors(ctx: RequestContext) -> Response:
    request = GetAnchorScoresRequest(season_id=ctx.id("season_id"))
    sheet = anchors_sheet(await ctx.ladder.call(ctx.ladder.seasons.GetAnchorScores, request))
    name = f"season-{request.season_id}-anchors.csv"
    return Response(sheet, headers=content_disposition(name), media_type="text/csv")


ANCHORS = Route("GET", "/seasons/{season_id}/anchors.csv", Access.ADMINS, _anchors)
STANDINGS = Route("GET", "/seasons/{season_id}/standings.csv", Access.ANYONE, _standings)
SOURCES = _ladder_file("sources", "/seasons/{season_id}/sources", Access.ADMINS)
BOARD = _ladder_file("board", "/boards/{board_id}/file", Access.ANYONE)
SOURCE = _ladder_file("source", "/versions/{version_id}/source", Access.OWNERS)
REPLAY = _ladder_file("replay", "/matches/{match_id}/replay", Access.ANYONE)
LOG = _ladder_file("log", "/matches/{match_id}/logs/{seat}", Access.OWNERS)
_LOG_PAGE = _ladder_file("log", LOG.path, LOG.access, b"The bot printed nothing.\n")
PAGE_ROUTES = (ANCHORS, STANDINGS, SOURCES, BOARD, SOURCE, REPLAY, _LOG_PAGE)


async def _wheel(ctx: RequestContext) -> Response:
    package = await ctx.app.distribution.package()
    if ctx.request.path_params["wheel"] != package.wheel_name:
        raise not_found("This site runs another build of Leitai. Copy the line at /start again.")

    # Send it in pieces, or it would be copied whole into every slow connection's buffer.
    async def pieces() -> AsyncIterator[bytes]:
        for offset in range(0, len(package.wheel), PIECE_BYTES):
            yield package.wheel[offset : offset + PIECE_BYTES]

    # The wheel's name changes whenever its contents do.
    headers = {"Content-Length": str(len(package.wheel)), **CACHE_FOR_EVER}
    return StreamingResponse(pieces(), headers=headers, media_type=BYTES)


WHEEL_ROUTES = (Route("GET", "/install/{wheel}", Access.ANYONE, _wheel),)

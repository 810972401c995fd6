"""Files, which the pages and the API serve alike. None can act in a browser."""

import re
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import replace
from pathlib import PurePosixPath

from starlette.responses import Response, StreamingResponse

from leitai.v1.entries_pb2 import DownloadRequest
from leitai.v1.seasons_pb2 import GetAnchorScoresRequest, GetStandingsRequest, Standing
from leitai_web.spreadsheets import anchors_sheet, standings_sheet
from leitai_web.visit import Route, Visit, Who

_TYPES = {"replay": "application/gzip", "board": "application/json", "sources": "application/zip"}
TEXT = "text/plain; charset=utf-8"
BYTES = "application/octet-stream"
_ROWS_AT_ONCE = 1000


def saved_as(name: str, how: str = "attachment") -> dict[str, str]:
    plain = re.sub(r"[^A-Za-z0-9._-]", "_", PurePosixPath(name).name)
    return {"Content-Disposition": f'{how}; filename="{plain}"'}


def _file(kind: str, key: str, if_empty: bytes = b"") -> Callable[[Visit], Awaitable[Response]]:
    async def answer(visit: Visit) -> Response:
        is_log = kind == "log"
        seat = visit.id("seat") if is_log else 0
        request = DownloadRequest(kind=kind, id=visit.id(key), seat=seat)
        pieces = visit.ladder.download(request)
        # A refusal comes in place of the first piece, while the status can still be chosen.
        first = await anext(pieces)

        async def body() -> AsyncIterator[bytes]:
            yield first.data or if_empty
            async for piece in pieces:
                yield piece.data

        return StreamingResponse(
            body(),
            headers=saved_as(first.file_name, "inline" if is_log else "attachment"),
            media_type=TEXT if is_log else _TYPES.get(kind, BYTES),
        )

    return answer


async def _standings(visit: Visit) -> Response:
    request = GetStandingsRequest(
        season_id=visit.id("season_id"),
        table=visit.request.query_params.get("table", ""),
        limit=_ROWS_AT_ONCE,
    )
    # By entry, since one may move from a page to the next while they are read.
    rows: dict[int, Standing] = {}
    while True:
        page = await visit.ladder.ask(visit.ladder.seasons.GetStandings, request)
        rows |= {row.entry_id: row for row in page.standings}
        request.offset += _ROWS_AT_ONCE
        request.table = page.table
        if request.offset >= page.total:
            break
    is_admin = (await visit.greet()).account.admin
    sheet = standings_sheet(rows.values(), final=page.table == "final", members=is_admin)
    name = f"{page.season.game}-season-{page.season.id}-{page.table}.csv"
    return Response(sheet, headers=saved_as(name), media_type="text/csv")


async def _anchors(visit: Visit) -> Response:
    request = GetAnchorScoresRequest(season_id=visit.id("season_id"))
    sheet = anchors_sheet(await visit.ladder.ask(visit.ladder.seasons.GetAnchorScores, request))
    name = f"season-{request.season_id}-anchors.csv"
    return Response(sheet, headers=saved_as(name), media_type="text/csv")


ANCHORS = Route("GET", "/seasons/{season_id}/anchors.csv", Who.ADMINS, _anchors)
STANDINGS = Route("GET", "/seasons/{season_id}/standings.csv", Who.ANYONE, _standings)
SOURCES = Route("GET", "/seasons/{season_id}/sources", Who.ADMINS, _file("sources", "season_id"))
BOARD = Route("GET", "/boards/{board_id}/file", Who.ANYONE, _file("board", "board_id"))
SOURCE = Route("GET", "/versions/{version_id}/source", Who.OWNERS, _file("source", "version_id"))
REPLAY = Route("GET", "/matches/{match_id}/replay", Who.ANYONE, _file("replay", "match_id"))
LOG = Route("GET", "/matches/{match_id}/logs/{seat}", Who.OWNERS, _file("log", "match_id"))
_LOG_TO_READ = replace(LOG, answer=_file("log", "match_id", b"The bot printed nothing.\n"))
PAGE_ROUTES = (ANCHORS, STANDINGS, SOURCES, BOARD, SOURCE, REPLAY, _LOG_TO_READ)

"""A match's page, with its replay in the game's viewer, and the list of a season's matches."""

from starlette.responses import Response

from leitai.v1.entries_pb2 import GetMatchRequest, ListMatchesRequest
from leitai_web.context import Access, RequestContext, Route
from leitai_web.pages.seasons import get_season, viewer_url
from leitai_web.ui.rendering import query_number, render


async def _match(ctx: RequestContext) -> Response:
    request = GetMatchRequest(match_id=ctx.id("match_id"))
    found = await ctx.ladder.call(ctx.ladder.entries.GetMatch, request)
    season = (await get_season(ctx, found.match.season_id)).season
    match, siblings, viewer = found.match, found.sibling_ids, await viewer_url(ctx, season)
    return render(ctx, "match", match=match, siblings=siblings, season=season, viewer=viewer)


async def _matches(ctx: RequestContext) -> Response:
    season = (await get_season(ctx)).season
    request = ListMatchesRequest(season_id=season.id, before=query_number(ctx, "before"), limit=30)
    listed = await ctx.ladder.call(ctx.ladder.entries.ListMatches, request)
    return render(ctx, "matches", season=season, listed=listed)


ROUTES = (
    Route("GET", "/seasons/{season_id}/matches", Access.ANYONE, _matches),
    Route("GET", "/matches/{match_id}", Access.ANYONE, _match),
)

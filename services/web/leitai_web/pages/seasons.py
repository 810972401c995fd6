"""A season's leaderboard page, and the season look-ups that other pages share."""

from collections.abc import Iterable

from starlette.responses import Response

from leitai.v1.seasons_pb2 import GetSeasonRequest, GetSeasonResponse, GetStandingsRequest, Season
from leitai_web.context import Access, RequestContext, Route
from leitai_web.ui.rendering import Paging, render


async def get_season(ctx: RequestContext, season_id: int = 0) -> GetSeasonResponse:
    """Fetch a season, by default the one in the path."""
    request = GetSeasonRequest(season_id=season_id or ctx.id("season_id"))
    return await ctx.ladder.call(ctx.ladder.seasons.GetSeason, request)


async def viewer_url(ctx: RequestContext, season: Season) -> str:
    return (await ctx.app.games.released(season.release_digest)).viewer


def open_first(seasons: Iterable[Season]) -> list[Season]:
    """Sort seasons: open ones first, and closed ones last."""
    return sorted(seasons, key=lambda season: (season.state != "open", season.state == "closed"))


def running(seasons: Iterable[Season]) -> list[Season]:
    """Return the seasons that have not closed, open ones first."""
    return [season for season in open_first(seasons) if season.state != "closed"]


async def _leaderboard(ctx: RequestContext) -> Response:
    query, paging = ctx.request.query_params, Paging.of(ctx)
    request = GetStandingsRequest(
        season_id=ctx.id("season_id"),
        table=query.get("table", ""),
        search=query.get("search", "").strip(),
        offset=paging.offset,
        limit=paging.size,
    )
    found = await ctx.ladder.call(ctx.ladder.seasons.GetStandings, request)
    return render(ctx, "leaderboard", season=found.season, found=found, paging=paging)


ROUTES = (Route("GET", "/seasons/{season_id}", Access.ANYONE, _leaderboard),)

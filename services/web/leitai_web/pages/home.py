"""The front page: the leaders of current seasons, and the latest match."""

import asyncio

from starlette.responses import Response

from leitai.v1.entries_pb2 import ListMatchesRequest, Match
from leitai.v1.seasons_pb2 import GetStandingsRequest, Season
from leitai_web.context import Access, RequestContext, Route
from leitai_web.pages.seasons import running, viewer_url
from leitai_web.ui.rendering import render

_MAX_CARDS = 6
_WON_CARDS = 2
_LEADERS = 5


async def _home(ctx: RequestContext) -> Response:
    ladder = ctx.ladder
    seasons = await ladder.list_seasons()
    won = [season for season in seasons if season.winners]
    shown = running(seasons)[:_MAX_CARDS] + won[:_WON_CARDS] or seasons[:_WON_CARDS]
    asked = (GetStandingsRequest(season_id=season.id, limit=_LEADERS) for season in shown)
    tables = await asyncio.gather(*(ladder.call(ladder.seasons.GetStandings, it) for it in asked))
    latest = await asyncio.gather(*(_latest(ctx, season) for season in shown))
    match = max(filter(None, latest), key=lambda match: match.id, default=None)
    season = next((each for each in shown if match and each.id == match.season_id), None)
    return render(
        ctx,
        "home",
        tables=tables,
        others=[season for season in seasons if season not in shown],
        taglines={it.slug: it.cartridge.about.tagline for it in await ctx.app.games.active()},
        match=match,
        viewer=season and await viewer_url(ctx, season),
    )


async def _latest(ctx: RequestContext, season: Season) -> Match | None:
    request = ListMatchesRequest(season_id=season.id, limit=10)
    listed = await ctx.ladder.call(ctx.ladder.entries.ListMatches, request)
    return next((match for match in listed.matches if match.replay == "ready"), None)


ROUTES = (Route("GET", "/", Access.ANYONE, _home),)

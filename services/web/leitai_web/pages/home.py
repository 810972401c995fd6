"""The front page."""

import asyncio

from starlette.responses import Response

from leitai.v1.entries_pb2 import ListMatchesRequest, Match
from leitai.v1.seasons_pb2 import GetStandingsRequest, Season
from leitai_web.pages.rendering import render
from leitai_web.pages.seasons import open_first, viewer_of
from leitai_web.visit import Route, Visit, Who

_MOST_CARDS = 6
_WON_CARDS = 2
_LEADERS = 5


async def _home(visit: Visit) -> Response:
    ladder = visit.ladder
    seasons = await ladder.list_seasons()
    running = [season for season in open_first(seasons) if season.state != "closed"]
    won = [season for season in seasons if season.winners]
    shown = running[:_MOST_CARDS] + won[:_WON_CARDS] or seasons[:_WON_CARDS]
    requests = (GetStandingsRequest(season_id=season.id, limit=_LEADERS) for season in shown)
    tables = await asyncio.gather(*(ladder.ask(ladder.seasons.GetStandings, it) for it in requests))
    latest = await asyncio.gather(*(_latest(visit, season) for season in shown))
    match = max(filter(None, latest), key=lambda match: match.id, default=None)
    season = next((each for each in shown if match and each.id == match.season_id), None)
    return render(
        visit,
        "home",
        tables=tables,
        others=[season for season in seasons if season not in shown],
        taglines={it.slug: it.cartridge.about.tagline for it in await visit.shared.games.active()},
        match=match,
        viewer=season and await viewer_of(visit, season),
    )


async def _latest(visit: Visit, season: Season) -> Match | None:
    request = ListMatchesRequest(season_id=season.id, limit=10)
    listed = await visit.ladder.ask(visit.ladder.entries.ListMatches, request)
    return next((match for match in listed.matches if match.replay == "ready"), None)


ROUTES = (Route("GET", "/", Who.ANYONE, _home),)

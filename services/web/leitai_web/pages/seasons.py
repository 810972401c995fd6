"""A season's leaderboard, and its matches."""

from collections.abc import Iterable

from starlette.responses import Response

from leitai.v1.entries_pb2 import ListMatchesRequest
from leitai.v1.seasons_pb2 import GetSeasonRequest, GetSeasonResponse, GetStandingsRequest, Season
from leitai_web.pages.rendering import Paging, queried, render
from leitai_web.visit import Route, Visit, Who


async def season_of(visit: Visit, season_id: int = 0) -> GetSeasonResponse:
    """By default, the one in the path."""
    request = GetSeasonRequest(season_id=season_id or visit.id("season_id"))
    return await visit.ladder.ask(visit.ladder.seasons.GetSeason, request)


async def viewer_of(visit: Visit, season: Season) -> str:
    return (await visit.shared.games.released(season.release_digest)).viewer


def open_first(seasons: Iterable[Season]) -> list[Season]:
    """Then those that are still going, and then the closed."""
    return sorted(seasons, key=lambda season: (season.state != "open", season.state == "closed"))


async def _leaderboard(visit: Visit) -> Response:
    query, paging = visit.request.query_params, Paging.of(visit)
    request = GetStandingsRequest(
        season_id=visit.id("season_id"),
        table=query.get("table", ""),
        search=query.get("search", "").strip(),
        offset=paging.offset,
        limit=paging.size,
    )
    found = await visit.ladder.ask(visit.ladder.seasons.GetStandings, request)
    return render(visit, "leaderboard", season=found.season, found=found, paging=paging)


async def _matches(visit: Visit) -> Response:
    season = (await season_of(visit)).season
    request = ListMatchesRequest(season_id=season.id, before=queried(visit, "before"), limit=30)
    listed = await visit.ladder.ask(visit.ladder.entries.ListMatches, request)
    return render(visit, "matches", season=season, listed=listed)


ROUTES = (
    Route("GET", "/seasons/{season_id}", Who.ANYONE, _leaderboard),
    Route("GET", "/seasons/{season_id}/matches", Who.ANYONE, _matches),
)

"""A match, in its game's viewer."""

from starlette.responses import Response

from leitai.v1.entries_pb2 import GetMatchRequest
from leitai_web.pages.rendering import render
from leitai_web.pages.seasons import season_of, viewer_of
from leitai_web.visit import Route, Visit, Who


async def _match(visit: Visit) -> Response:
    request = GetMatchRequest(match_id=visit.id("match_id"))
    found = await visit.ladder.ask(visit.ladder.entries.GetMatch, request)
    season = (await season_of(visit, found.match.season_id)).season
    return render(
        visit,
        "match",
        match=found.match,
        siblings=found.sibling_ids,
        season=season,
        viewer=await viewer_of(visit, season),
    )


ROUTES = (Route("GET", "/matches/{match_id}", Who.ANYONE, _match),)

"""A match, in its game's viewer."""

from starlette.responses import Response

from leitai.v1.entries_pb2 import GetMatchRequest, Match
from leitai_web.pages.rendering import render
from leitai_web.pages.seasons import season_of
from leitai_web.visit import Route, Visit, Who


async def viewer_of(visit: Visit, match: Match) -> str:
    return (await visit.shared.games.with_engine(match.game, match.engine_digest)).viewer


async def _match(visit: Visit) -> Response:
    request = GetMatchRequest(match_id=visit.id("match_id"))
    found = await visit.ladder.ask(visit.ladder.entries.GetMatch, request)
    return render(
        visit,
        "match",
        match=found.match,
        siblings=found.sibling_ids,
        season=(await season_of(visit, found.match.season_id)).season,
        viewer=await viewer_of(visit, found.match),
    )


ROUTES = (Route("GET", "/matches/{match_id}", Who.ANYONE, _match),)

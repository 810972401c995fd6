"""A match's page, with its replay in the game's viewer, and the list of a season's matches."""

from starlette.responses import Response

from leitai.v1.entries_pb2 import GetMatchRequest, ListMatchesRequest
from leitai_core.game.names import file_stem, shell_word
from leitai_core.match.fork import stand_in_for
from leitai_web.context import Access, RequestContext, Route
from leitai_web.pages.seasons import get_season
from leitai_web.ui.rendering import query_number, render


async def _match(ctx: RequestContext) -> Response:
    request = GetMatchRequest(match_id=ctx.id("match_id"))
    found = await ctx.ladder.call(ctx.ladder.entries.GetMatch, request)
    season = (await get_season(ctx, found.match.season_id)).season
    match, game = found.match, await ctx.app.games.released(season.release_digest)
    # These words are all validated names, which need no quoting in any shell.
    bots = " ".join(
        seat.entry if seat.human else stand_in_for(seat.entry, game.cartridge)
        for seat in match.seats
    )
    replay = f"{file_stem(game.slug)}-{match.id}.json.gz"
    command = f"leitai play {shell_word(game.slug)} {bots} --from {replay}"
    shown = {"siblings": found.sibling_ids, "viewer": game.viewer, "fork_command": command}
    return render(ctx, "match", match=match, season=season, **shown)


async def _matches(ctx: RequestContext) -> Response:
    season = (await get_season(ctx)).season
    request = ListMatchesRequest(season_id=season.id, before=query_number(ctx, "before"), limit=30)
    listed = await ctx.ladder.call(ctx.ladder.entries.ListMatches, request)
    return render(ctx, "matches", season=season, listed=listed)


ROUTES = (
    Route("GET", "/seasons/{season_id}/matches", Access.ANYONE, _matches),
    Route("GET", "/matches/{match_id}", Access.ANYONE, _match),
)

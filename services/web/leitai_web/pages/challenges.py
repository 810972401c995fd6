"""The page for challenging another entry to unrated games."""

from starlette.responses import Response

from leitai.v1 import entries_pb2 as pb
from leitai_web.context import Access, RequestContext, Route
from leitai_web.pages.entries import get_entry
from leitai_web.pages.seasons import get_season
from leitai_web.ui.formatting import pluralise
from leitai_web.ui.forms import Form, redirect
from leitai_web.ui.rendering import render
from leitai_web.ui.submitted_form import SubmittedForm


async def _page(ctx: RequestContext) -> Response:
    ladder, opponent = ctx.ladder, (await get_entry(ctx)).entry
    found = await get_season(ctx, opponent.season_id)
    request = pb.ListEntriesRequest(season_id=opponent.season_id)
    listed = await ladder.call(ladder.entries.ListEntries, request)
    own = [each for each in listed.entries if each.HasField("standing") and each.id != opponent.id]
    games_left = 0
    if own:
        asked = pb.ListChallengesRequest(entry_id=own[0].id)
        games_left = (await ladder.call(ladder.entries.ListChallenges, asked)).games_left
    return render(
        ctx,
        "challenge",
        season=found.season,
        opponent=opponent,
        own=[(str(each.id), each.name) for each in own],
        boards=[
            (str(each.id), f"{each.name} ({pluralise(each.players, 'seat')})")
            for each in found.boards
            if each.state == "in_play"
        ],
        games_left=games_left,
    )


async def _challenge(ctx: RequestContext, form: SubmittedForm) -> Response:
    request = pb.ChallengeRequest(
        entry_id=form.number("own_id", "Your bot"),
        opponent_id=ctx.id("entry_id"),
        board_id=form.number("board_id", "Board"),
    )
    games = len((await ctx.ladder.call(ctx.ladder.entries.Challenge, request)).matches)
    notice = f"{games} games are in the queue."
    return redirect(ctx, f"/entries/{request.entry_id}#challenges", notice)


ROUTES = (
    Route("GET", "/entries/{entry_id}/challenge", Access.ENTRANTS, _page),
    Route("POST", "/entries/{entry_id}/challenge", Access.ENTRANTS, Form(_challenge, _page)),
)

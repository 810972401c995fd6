"""Admin pages for seasons: creation, settings, boards, state changes and the final."""

from starlette.responses import Response

from leitai.v1 import seasons_pb2 as pb
from leitai.v1.entries_pb2 import ListEntriesRequest, ListEntriesResponse
from leitai_core.season_settings import ALWAYS_EDITABLE
from leitai_web import bodies
from leitai_web.context import Access, RequestContext, Route
from leitai_web.pages.admin import season_settings
from leitai_web.pages.seasons import get_season
from leitai_web.ui.formatting import game_title, pluralise
from leitai_web.ui.forms import Form, confirmation_page, redirect
from leitai_web.ui.rendering import Paging, query_number, render
from leitai_web.ui.submitted_form import SubmittedForm, conflict

_STATE_NOTICES = {
    "open": "The season is open.",
    "locked": "The season is locked: it takes no more uploads.",
    "final": "The final has begun.",
    "closed": "The season is closed.",
}


async def _seasons(ctx: RequestContext) -> Response:
    seasons = await ctx.ladder.list_seasons()
    games = [(game.slug, game_title(game.slug)) for game in await ctx.app.games.active()]
    return render(ctx, "admin/seasons", seasons=seasons, games=games)


async def _create(ctx: RequestContext, form: SubmittedForm) -> Response:
    settings = season_settings.changes(form, pb.SeasonSettings())
    request = pb.CreateSeasonRequest(game=form["game"], settings=settings)
    season = (await ctx.ladder.call(ctx.ladder.seasons.CreateSeason, request)).season
    return redirect(ctx, f"/admin/seasons/{season.id}", "The season is made.")


async def season_page(ctx: RequestContext) -> Response:
    found = await get_season(ctx)
    return render(
        ctx,
        "admin/season",
        season=found.season,
        boards=found.boards,
        entries=(await _every_entry(ctx, Paging(1, 1))).total,
        groups=season_settings.groups_for(found.season.settings),
        always_editable=ALWAYS_EDITABLE,
        board_bytes=bodies.BOARD_BYTES,
    )


def _back(ctx: RequestContext, notice: str) -> Response:
    return redirect(ctx, f"/admin/seasons/{ctx.id('season_id')}", notice)


async def _update(ctx: RequestContext, form: SubmittedForm) -> Response:
    season = (await get_season(ctx)).season
    settings = season_settings.changes(form, season.settings)
    request = pb.UpdateSeasonRequest(season_id=season.id, settings=settings)
    saved = (await ctx.ladder.call(ctx.ladder.seasons.UpdateSeason, request)).season
    is_same = saved.settings == season.settings
    return _back(ctx, "Nothing was changed." if is_same else "The settings are saved.")


async def _delete(ctx: RequestContext, form: SubmittedForm) -> Response:
    season = (await get_season(ctx)).season
    if not form["sure"]:
        effects = ["Its settings, its boards and its built-in bots' matches go for good."]
        question, back = f"Delete {season.settings.name}?", f"/admin/seasons/{season.id}"
        return confirmation_page(ctx, form, question, effects, yes="Delete the season", back=back)
    await ctx.ladder.send(pb.DeleteSeasonRequest(season_id=season.id))
    return redirect(ctx, "/admin", "The season is deleted.")


async def _every_entry(ctx: RequestContext, paging: Paging) -> ListEntriesResponse:
    request = ListEntriesRequest(
        season_id=ctx.id("season_id"), every_team=True, offset=paging.offset, limit=paging.size
    )
    return await ctx.ladder.call(ctx.ladder.entries.ListEntries, request)


async def _entries(ctx: RequestContext) -> Response:
    season, paging = (await get_season(ctx)).season, Paging.of(ctx)
    listed = await _every_entry(ctx, paging)
    return render(ctx, "admin/entries", season=season, listed=listed, paging=paging)


async def _rebuild(ctx: RequestContext, form: SubmittedForm) -> Response:
    store = bool(form.choice("store"))
    request = pb.RebuildRatingsRequest(season_id=ctx.id("season_id"), store=store)
    rebuilt = await ctx.ladder.call(ctx.ladder.seasons.RebuildRatings, request)
    outcome = "they equal the stored ones"
    if differing := len(rebuilt.differing_entry_ids):
        what = "and the rebuilt ones are now stored" if store else "and nothing was changed"
        outcome = f"those of {pluralise(differing, 'entry', 'entries')} differed, {what}"
    matches = pluralise(rebuilt.matches, "match", "matches")
    return _back(ctx, f"The ratings were worked out again from {matches}: {outcome}.")


async def _add_board(ctx: RequestContext, form: SubmittedForm) -> Response:
    season_id, state = ctx.id("season_id"), form["state"]
    await ctx.ladder.send(pb.AddBoardRequest(season_id=season_id, board=form.file, state=state))
    return _back(ctx, "The board is added.")


async def _update_board(ctx: RequestContext, form: SubmittedForm) -> Response:
    await ctx.ladder.send(pb.UpdateBoardRequest(board_id=ctx.id("board_id"), state=form["state"]))
    return _back(ctx, "The board is changed.")


async def _preview_final(ctx: RequestContext) -> Response:
    season = (await get_season(ctx)).season
    request = pb.PreviewFinalRequest(
        season_id=season.id,
        games=query_number(ctx, "games"),
        with_anchors="with_anchors" in ctx.request.query_params,
    )
    preview = await ctx.ladder.call(ctx.ladder.seasons.PreviewFinal, request)
    return render(ctx, "admin/final", season=season, asked=request, preview=preview)


async def _change_state(ctx: RequestContext, form: SubmittedForm) -> Response:
    found = await get_season(ctx)
    season, back = found.season, f"/admin/seasons/{found.season.id}"
    if form["was"] not in ("", season.state):
        raise conflict("Nothing was done: the season has moved on since you opened that page.")
    if form["state"] == "closed" and not form["sure"]:
        question, effects = f"Close {season.settings.name}?", _effects_of_closing(found)
        return confirmation_page(ctx, form, question, effects, yes="Close the season", back=back)
    request = pb.MoveSeasonRequest(
        season_id=season.id,
        state=form["state"],
        games=form.number("games", "Games for each finalist"),
        with_anchors=bool(form.choice("with_anchors")),
        plan=form["plan"],
    )
    moved = (await ctx.ladder.call(ctx.ladder.seasons.MoveSeason, request)).season
    return redirect(ctx, back, _STATE_NOTICES.get(moved.state, ""))


def _effects_of_closing(found: pb.GetSeasonResponse) -> list[str]:
    season = found.season
    if season.state == "final":
        played = f"{season.final_played:,} of {pluralise(season.final_matches, 'match', 'matches')}"
        final = f"The final is cut short, after {played}, and gets no table."
    elif season.frozen:
        return ["It goes back to its results as they were, with no new final."]
    else:
        held = sum(board.state == "held" for board in found.boards)
        waiting = f", though {pluralise(held, 'board is', 'boards are')} held for one" * bool(held)
        final = f"No final has been played{waiting}."
    return [
        "Uploads end for good, and any that are not yet active are cancelled.",
        "The ladder's table is frozen for good, and becomes the result.",
        f"{final} You can still play one later, from its start.",
    ]


_LABELS = season_settings.LABELS
_SEASON = "/admin/seasons/{season_id}"
_ADD_BOARD = Form(_add_board, season_page, bodies.BOARD_BYTES)
_UPDATE_BOARD = Form(_update_board, season_page)
ROUTES = (
    Route("GET", "/admin", Access.ADMINS, _seasons),
    Route("POST", "/admin", Access.ADMINS, Form(_create, _seasons, labels=_LABELS)),
    Route("GET", _SEASON, Access.ADMINS, season_page),
    Route("POST", _SEASON, Access.ADMINS, Form(_update, season_page, labels=_LABELS)),
    Route("POST", f"{_SEASON}/delete", Access.ADMINS, Form(_delete, season_page)),
    Route("GET", f"{_SEASON}/entries", Access.ADMINS, _entries),
    Route("POST", f"{_SEASON}/rebuild", Access.ADMINS, Form(_rebuild, season_page)),
    Route("POST", f"{_SEASON}/boards", Access.ADMINS, _ADD_BOARD),
    Route("POST", f"{_SEASON}/boards/{{board_id}}", Access.ADMINS, _UPDATE_BOARD),
    Route("GET", f"{_SEASON}/final", Access.ADMINS, _preview_final),
    Route("POST", f"{_SEASON}/move", Access.ADMINS, Form(_change_state, season_page)),
)

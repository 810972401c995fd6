"""Pages for uploading a bot, following a version's admission, and picking it for the final."""

from starlette.responses import Response

from leitai.v1 import entries_pb2 as pb
from leitai_web import bodies
from leitai_web.context import NUMBER, Access, RequestContext, Route
from leitai_web.pages.seasons import get_season
from leitai_web.ui.forms import Form, redirect
from leitai_web.ui.rendering import query_number, render
from leitai_web.ui.submitted_form import SubmittedForm


async def _upload_page(ctx: RequestContext) -> Response:
    season = (await get_season(ctx)).season
    request = pb.ListEntriesRequest(season_id=season.id)
    listed = await ctx.ladder.call(ctx.ladder.entries.ListEntries, request)
    chosen = next((it for it in listed.entries if it.id == query_number(ctx, "entry_id")), None)
    entries = [it for it in listed.entries if it == chosen or not (it.retired or it.disqualified)]
    return render(ctx, "upload", season=season, entries=entries, chosen=chosen)


async def _upload(ctx: RequestContext, form: SubmittedForm) -> Response:
    request = pb.SubmitRequest(
        season_id=ctx.id("season_id"), entry=form["entry"], file_name=form.file_name, data=form.file
    )
    # Name the entry by id, since it may have been renamed after the page was shown.
    for number, name in form.prefixed("shown").items():
        if name.casefold() == form["entry"].strip().casefold() and NUMBER.fullmatch(number):
            request.entry_id = int(number)
    submitted = await ctx.ladder.call(ctx.ladder.entries.Submit, request)
    return redirect(ctx, f"/versions/{submitted.version.id}")


async def _version(ctx: RequestContext) -> Response:
    request = pb.GetVersionRequest(version_id=ctx.id("version_id"))
    found = await ctx.ladder.call(ctx.ladder.entries.GetVersion, request)
    season = (await get_season(ctx, found.entry.season_id)).season
    return render(ctx, "version", found=found, version=found.version, season=season)


async def _pick(ctx: RequestContext, form: SubmittedForm) -> Response:
    request = pb.PickVersionRequest(version_id=ctx.id("version_id"))
    version = (await ctx.ladder.call(ctx.ladder.entries.PickVersion, request)).version
    notice = f"Version {version.number} is the team's pick for the final."
    return redirect(ctx, f"/entries/{version.entry_id}", notice)


async def _unpick(ctx: RequestContext, form: SubmittedForm) -> Response:
    request = pb.UnpickVersionRequest(version_id=ctx.id("version_id"))
    version = (await ctx.ladder.call(ctx.ladder.entries.UnpickVersion, request)).version
    return redirect(ctx, f"/entries/{version.entry_id}", f"Version {version.number} is not picked.")


_UPLOAD = Form(_upload, _upload_page, bodies.bot_bytes)
ROUTES = (
    Route("GET", "/seasons/{season_id}/upload", Access.ENTRANTS, _upload_page),
    Route("POST", "/seasons/{season_id}/upload", Access.ENTRANTS, _UPLOAD),
    Route("GET", "/versions/{version_id}", Access.OWNERS, _version),
    Route("POST", "/versions/{version_id}/pick", Access.OWNERS, Form(_pick, _version)),
    Route("POST", "/versions/{version_id}/unpick", Access.OWNERS, Form(_unpick, _version)),
)

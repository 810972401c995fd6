"""An entry's page and its forms, and the list of one's own entries."""

from starlette.responses import Response

from leitai.v1 import entries_pb2 as pb
from leitai_web.context import Access, RequestContext, Route
from leitai_web.pages.seasons import open_first
from leitai_web.pages.team import effects_of_sharing
from leitai_web.ui.forms import Form, confirmation_page, redirect
from leitai_web.ui.rating_chart import chart
from leitai_web.ui.rendering import query_number, render
from leitai_web.ui.submitted_form import SubmittedForm

_LABELS = {"name": "Name", "about": "About", "team": "Its team's name"}


async def _own_entries(ctx: RequestContext) -> Response:
    ladder = ctx.ladder
    entries = (await ladder.call(ladder.entries.ListEntries, pb.ListEntriesRequest())).entries
    seasons = await ladder.list_seasons()
    entered = {entry.season_id for entry in entries}
    shown = [season for season in seasons if season.id in entered or season.state == "open"]
    return render(ctx, "entries", entries=entries, seasons=open_first(shown))


async def get_entry(ctx: RequestContext) -> pb.GetEntryResponse:
    request = pb.GetEntryRequest(entry_id=ctx.id("entry_id"))
    return await ctx.ladder.call(ctx.ladder.entries.GetEntry, request)


async def _entry(ctx: RequestContext) -> Response:
    ladder, found = ctx.ladder, await get_entry(ctx)
    entry, challenges = found.entry, None
    request = pb.ListMatchesRequest(entry_id=entry.id, before=query_number(ctx, "before"), limit=10)
    if entry.owned:
        asked = pb.ListChallengesRequest(entry_id=entry.id)
        challenges = await ladder.call(ladder.entries.ListChallenges, asked)
    return render(
        ctx,
        "entry",
        found=found,
        entry=entry,
        season=found.season,
        chart=chart(found.history),
        listed=await ladder.call(ladder.entries.ListMatches, request),
        challenges=challenges,
    )


def _back(ctx: RequestContext, notice: str) -> Response:
    return redirect(ctx, f"/entries/{ctx.id('entry_id')}", notice)


async def _update(ctx: RequestContext, form: SubmittedForm) -> Response:
    entry = (await get_entry(ctx)).entry
    request = pb.UpdateEntryRequest(entry_id=entry.id)
    edits = form.edits({name: getattr(entry, name) for name in _LABELS}, _LABELS)
    for name, text in edits.items():
        setattr(request, name, text)
    await ctx.ladder.send(request)
    return _back(ctx, "The entry is saved." if edits else "Nothing was changed.")


async def _retire(ctx: RequestContext, form: SubmittedForm) -> Response:
    request = pb.UpdateEntryRequest(entry_id=ctx.id("entry_id"), retired=form.choice("retired"))
    await ctx.ladder.send(request)
    return _back(ctx, "The entry is retired." if request.retired else "The entry is back.")


async def _disqualify(ctx: RequestContext, form: SubmittedForm) -> Response:
    request = pb.DisqualifyEntryRequest(entry_id=ctx.id("entry_id"), reason=form["reason"])
    await ctx.ladder.send(request)
    return _back(ctx, "The entry is disqualified.")


async def _reinstate(ctx: RequestContext, form: SubmittedForm) -> Response:
    await ctx.ladder.send(pb.ReinstateEntryRequest(entry_id=ctx.id("entry_id")))
    return _back(ctx, "The entry is reinstated.")


async def _move(ctx: RequestContext, form: SubmittedForm) -> Response:
    entry, team = (await get_entry(ctx)).entry, form["team"].strip()
    if not form["sure"]:
        effects = [
            f"It leaves {entry.team}, with all its versions and their sources.",
            await effects_of_sharing(ctx, team),
        ]
        question, back = f"Give {entry.name} to {team}?", f"/entries/{entry.id}"
        return confirmation_page(ctx, form, question, effects, yes="Move the entry", back=back)
    await ctx.ladder.send(pb.MoveEntryRequest(entry_id=entry.id, team=team))
    return _back(ctx, f"The entry is moved from {entry.team} to {team}.")


_ENTRY = "/entries/{entry_id}"
ROUTES = (
    Route("GET", "/entries", Access.ENTRANTS, _own_entries),
    Route("GET", _ENTRY, Access.ANYONE, _entry),
    Route("POST", _ENTRY, Access.OWNERS, Form(_update, _entry)),
    Route("POST", f"{_ENTRY}/retire", Access.OWNERS, Form(_retire, _entry)),
    Route("POST", f"{_ENTRY}/disqualify", Access.ADMINS, Form(_disqualify, _entry)),
    Route("POST", f"{_ENTRY}/reinstate", Access.ADMINS, Form(_reinstate, _entry)),
    Route("POST", f"{_ENTRY}/move", Access.ADMINS, Form(_move, _entry)),
)

"""An entry's page, and the list of one's own."""

from starlette.responses import Response

from leitai.v1 import entries_pb2 as pb
from leitai.v1.seasons_pb2 import ListSeasonsRequest
from leitai_web.pages.chart import chart
from leitai_web.pages.forms import Form, Typed, go
from leitai_web.pages.rendering import queried, render
from leitai_web.pages.seasons import open_first
from leitai_web.visit import Route, Visit, Who


async def _mine(visit: Visit) -> Response:
    ladder = visit.ladder
    entries = (await ladder.ask(ladder.entries.ListEntries, pb.ListEntriesRequest())).entries
    seasons = (await ladder.ask(ladder.seasons.ListSeasons, ListSeasonsRequest())).seasons
    entered = {entry.season_id for entry in entries}
    shown = [season for season in seasons if season.id in entered or season.state == "open"]
    return render(visit, "entries", entries=entries, seasons=open_first(shown))


async def _entry(visit: Visit) -> Response:
    ladder, entry_id = visit.ladder, visit.id("entry_id")
    found = await ladder.ask(ladder.entries.GetEntry, pb.GetEntryRequest(entry_id=entry_id))
    request = pb.ListMatchesRequest(entry_id=entry_id, before=queried(visit, "before"), limit=10)
    return render(
        visit,
        "entry",
        found=found,
        entry=found.entry,
        season=found.season,
        chart=chart(found.history),
        listed=await ladder.ask(ladder.entries.ListMatches, request),
    )


async def _describe(visit: Visit, typed: Typed) -> Response:
    name, about, team = typed["name"], typed["about"], typed["team"] or None
    return await _update(visit, pb.UpdateEntryRequest(name=name, about=about, team=team))


async def _retire(visit: Visit, typed: Typed) -> Response:
    return await _update(visit, pb.UpdateEntryRequest(retired=typed.choice("retired")))


async def _update(visit: Visit, request: pb.UpdateEntryRequest) -> Response:
    request.entry_id = visit.id("entry_id")
    await visit.ladder.send(request)
    return go(visit, f"/entries/{request.entry_id}", "The entry is saved.")


ROUTES = (
    Route("GET", "/entries", Who.ENTRANTS, _mine),
    Route("GET", "/entries/{entry_id}", Who.ANYONE, _entry),
    Route("POST", "/entries/{entry_id}", Who.OWNERS, Form(_describe, _entry)),
    Route("POST", "/entries/{entry_id}/retire", Who.OWNERS, Form(_retire, _entry)),
)

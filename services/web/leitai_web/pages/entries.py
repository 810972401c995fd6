"""An entry's page, and the list of one's own."""

from starlette.responses import Response

from leitai.v1 import entries_pb2 as pb
from leitai_web.pages.admin_entrants import effects_of_sharing
from leitai_web.pages.chart import chart
from leitai_web.pages.forms import Form, ask_first, go
from leitai_web.pages.rendering import queried, render
from leitai_web.pages.seasons import open_first
from leitai_web.pages.typed import Typed
from leitai_web.visit import Route, Visit, Who

_LABELS = {"name": "Name", "about": "About", "team": "Its team's name"}


async def _mine(visit: Visit) -> Response:
    ladder = visit.ladder
    entries = (await ladder.ask(ladder.entries.ListEntries, pb.ListEntriesRequest())).entries
    seasons = await ladder.list_seasons()
    entered = {entry.season_id for entry in entries}
    shown = [season for season in seasons if season.id in entered or season.state == "open"]
    return render(visit, "entries", entries=entries, seasons=open_first(shown))


async def entry_of(visit: Visit) -> pb.GetEntryResponse:
    request = pb.GetEntryRequest(entry_id=visit.id("entry_id"))
    return await visit.ladder.ask(visit.ladder.entries.GetEntry, request)


async def _entry(visit: Visit) -> Response:
    ladder, found = visit.ladder, await entry_of(visit)
    entry, challenges = found.entry, None
    request = pb.ListMatchesRequest(entry_id=entry.id, before=queried(visit, "before"), limit=10)
    if entry.owned:
        asked = pb.ListChallengesRequest(entry_id=entry.id)
        challenges = await ladder.ask(ladder.entries.ListChallenges, asked)
    return render(
        visit,
        "entry",
        found=found,
        entry=entry,
        season=found.season,
        chart=chart(found.history),
        listed=await ladder.ask(ladder.entries.ListMatches, request),
        challenges=challenges,
    )


def _back(visit: Visit, notice: str) -> Response:
    return go(visit, f"/entries/{visit.id('entry_id')}", notice)


async def _describe(visit: Visit, typed: Typed) -> Response:
    entry = (await entry_of(visit)).entry
    request = pb.UpdateEntryRequest(entry_id=entry.id)
    edits = typed.edits({name: getattr(entry, name) for name in _LABELS}, _LABELS)
    for name, text in edits.items():
        setattr(request, name, text)
    await visit.ladder.send(request)
    return _back(visit, "The entry is saved." if edits else "Nothing was changed.")


async def _retire(visit: Visit, typed: Typed) -> Response:
    request = pb.UpdateEntryRequest(entry_id=visit.id("entry_id"), retired=typed.choice("retired"))
    await visit.ladder.send(request)
    return _back(visit, "The entry is retired." if request.retired else "The entry is back.")


async def _disqualify(visit: Visit, typed: Typed) -> Response:
    request = pb.DisqualifyEntryRequest(entry_id=visit.id("entry_id"), reason=typed["reason"])
    await visit.ladder.send(request)
    return _back(visit, "The entry is disqualified.")


async def _reinstate(visit: Visit, typed: Typed) -> Response:
    await visit.ladder.send(pb.ReinstateEntryRequest(entry_id=visit.id("entry_id")))
    return _back(visit, "The entry is reinstated.")


async def _move(visit: Visit, typed: Typed) -> Response:
    entry, team = (await entry_of(visit)).entry, typed["team"].strip()
    if not typed["sure"]:
        effects = [
            f"It leaves {entry.team}, with all its versions and their sources.",
            await effects_of_sharing(visit, team),
        ]
        question, back = f"Give {entry.name} to {team}?", f"/entries/{entry.id}"
        return ask_first(visit, typed, question, effects, yes="Move the entry", back=back)
    await visit.ladder.send(pb.MoveEntryRequest(entry_id=entry.id, team=team))
    return _back(visit, f"The entry is moved from {entry.team} to {team}.")


_ENTRY = "/entries/{entry_id}"
ROUTES = (
    Route("GET", "/entries", Who.ENTRANTS, _mine),
    Route("GET", _ENTRY, Who.ANYONE, _entry),
    Route("POST", _ENTRY, Who.OWNERS, Form(_describe, _entry)),
    Route("POST", f"{_ENTRY}/retire", Who.OWNERS, Form(_retire, _entry)),
    Route("POST", f"{_ENTRY}/disqualify", Who.ADMINS, Form(_disqualify, _entry)),
    Route("POST", f"{_ENTRY}/reinstate", Who.ADMINS, Form(_reinstate, _entry)),
    Route("POST", f"{_ENTRY}/move", Who.ADMINS, Form(_move, _entry)),
)

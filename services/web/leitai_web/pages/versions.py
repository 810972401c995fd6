"""Uploading a bot, and following it on its way in."""

from starlette.responses import Response

from leitai.v1 import entries_pb2 as pb
from leitai_web import bodies
from leitai_web.pages.forms import Form, go
from leitai_web.pages.rendering import queried, render
from leitai_web.pages.seasons import season_of
from leitai_web.pages.typed import Typed
from leitai_web.visit import NUMBER, Route, Visit, Who


async def _upload_page(visit: Visit) -> Response:
    season = (await season_of(visit)).season
    request = pb.ListEntriesRequest(season_id=season.id)
    listed = await visit.ladder.ask(visit.ladder.entries.ListEntries, request)
    chosen = next((it for it in listed.entries if it.id == queried(visit, "entry_id")), None)
    entries = [it for it in listed.entries if it == chosen or not (it.retired or it.disqualified)]
    return render(visit, "upload", season=season, entries=entries, chosen=chosen)


async def _upload(visit: Visit, typed: Typed) -> Response:
    request = pb.SubmitRequest(
        season_id=visit.id("season_id"),
        entry=typed["entry"],
        file_name=typed.file_name,
        data=typed.file,
    )
    # By its id, since an entry may have been renamed after the page showed its name.
    for number, name in typed.prefixed("shown").items():
        if name.casefold() == typed["entry"].strip().casefold() and NUMBER.fullmatch(number):
            request.entry_id = int(number)
    submitted = await visit.ladder.ask(visit.ladder.entries.Submit, request)
    return go(visit, f"/versions/{submitted.version.id}")


async def _version(visit: Visit) -> Response:
    request = pb.GetVersionRequest(version_id=visit.id("version_id"))
    found = await visit.ladder.ask(visit.ladder.entries.GetVersion, request)
    season = (await season_of(visit, found.entry.season_id)).season
    return render(visit, "version", found=found, version=found.version, season=season)


async def _pick(visit: Visit, typed: Typed) -> Response:
    request = pb.PickVersionRequest(version_id=visit.id("version_id"))
    version = (await visit.ladder.ask(visit.ladder.entries.PickVersion, request)).version
    notice = f"Version {version.number} is the team's pick for the final."
    return go(visit, f"/entries/{version.entry_id}", notice)


async def _unpick(visit: Visit, typed: Typed) -> Response:
    request = pb.UnpickVersionRequest(version_id=visit.id("version_id"))
    version = (await visit.ladder.ask(visit.ladder.entries.UnpickVersion, request)).version
    return go(visit, f"/entries/{version.entry_id}", f"Version {version.number} is not picked.")


_UPLOAD = Form(_upload, _upload_page, bodies.bot_bytes)
ROUTES = (
    Route("GET", "/seasons/{season_id}/upload", Who.ENTRANTS, _upload_page),
    Route("POST", "/seasons/{season_id}/upload", Who.ENTRANTS, _UPLOAD),
    Route("GET", "/versions/{version_id}", Who.OWNERS, _version),
    Route("POST", "/versions/{version_id}/pick", Who.OWNERS, Form(_pick, _version)),
    Route("POST", "/versions/{version_id}/unpick", Who.OWNERS, Form(_unpick, _version)),
)

"""What its owners may change about an entry."""

import sqlalchemy as sa

from leitai.v1 import entries_pb2 as pb
from leitai_common.errors import LeitaiError
from leitai_ladder import text
from leitai_ladder.entries.builds import rebuild_picks
from leitai_ladder.entries.pages import describe_entry, describe_version
from leitai_ladder.entries.states import HAS_PLAYED, cancel_incoming
from leitai_ladder.ladder import Caller, Ladder, count, fetch, forbidden, update
from leitai_ladder.people.teams import give_name
from leitai_ladder.seasons.overview import BEFORE_THE_FINAL, require_state
from leitai_ladder.seasons.settings import settings_of
from leitai_ladder.tables import Row, entries, seasons, versions

LONGEST_NAME = 40


def entry_name(given: str) -> str:
    return text.line(given, "The entry's name", LONGEST_NAME)


def require_room(db: sa.Connection, season: Row, team_id: int) -> None:
    most = settings_of(season).entries_per_team
    theirs = entries.select().filter_by(season_id=season.id, team_id=team_id, retired_by=None)
    if count(db, theirs) >= most:
        raise LeitaiError(
            "TOO_MANY_ENTRIES",
            f"Your team has all the entries that it may have ({most}). Upload to one of them by "
            "its name, or retire one.",
        )


def require_may_return(db: sa.Connection, caller: Caller, entry: Row, season: Row) -> None:
    if entry.retired_by == "admin" and not caller.admin:
        raise forbidden(f"An admin has retired {entry.name}. Ask the organiser.")
    if entry.team_id:
        require_room(db, season, entry.team_id)


def pick(db: sa.Connection, season_id: int, team_id: int, version_id: int = 0) -> None:
    """With no version, the team is left with no pick."""
    theirs = sa.select(entries.c.id).filter_by(season_id=season_id, team_id=team_id)
    their_versions = versions.update().where(versions.c.entry_id.in_(theirs))
    db.execute(their_versions.values(picked=versions.c.id == version_id))


def update_entry(
    ladder: Ladder, caller: Caller, request: pb.UpdateEntryRequest
) -> pb.UpdateEntryResponse:
    with ladder.database.writing() as db:
        entry, season = _owned(db, caller, request.entry_id)
        # An admin can always take down a name or a text, and can stop a cheat until the end.
        if not caller.admin:
            require_state(season, ladder.now(), "change an entry", *BEFORE_THE_FINAL)
        elif request.HasField("retired"):
            require_state(season, ladder.now(), "retire an entry", *BEFORE_THE_FINAL, "final")
        if request.HasField("team") and entry.team_id:
            caller.require_admin()
            give_name(db, entry.team_id, request.team)
        if request.HasField("name"):
            _rename(db, entry, entry_name(request.name))
        if request.HasField("about"):
            update(db, entries, entry.id, about=text.about(request.about))
        if request.retired and entry.retired_by != "admin":
            by = "owner" if entry.team_id == caller.team_id else "admin"
            update(db, entries, entry.id, retired_by=by)
            cancel_incoming(db, entry.id)
        elif request.HasField("retired") and not request.retired and entry.retired_by:
            require_may_return(db, caller, entry, season)
            update(db, entries, entry.id, retired_by=None)
        return pb.UpdateEntryResponse(entry=describe_entry(db, caller, entry.id))


def pick_version(
    ladder: Ladder, caller: Caller, request: pb.PickVersionRequest
) -> pb.PickVersionResponse:
    with ladder.database.writing() as db:
        version = fetch(db, versions, request.version_id, "version")
        entry, season = _owned(db, caller, version.entry_id)
        require_state(season, ladder.now(), "pick a version", *BEFORE_THE_FINAL)
        if version.state not in HAS_PLAYED or entry.retired_by or not entry.team_id:
            message = "Pick a version that is or was active, of a team's entry that is not retired."
            raise LeitaiError("CANNOT_PICK", message)
        pick(db, season.id, entry.team_id, version.id)
        rebuild_picks(db, ladder.now())
        version = fetch(db, versions, version.id, "version")
    return pb.PickVersionResponse(version=describe_version(version, owned=True))


def _owned(db: sa.Connection, caller: Caller, entry_id: int) -> tuple[Row, Row]:
    entry = fetch(db, entries, entry_id, "entry")
    caller.require_owner(entry.team_id)
    return entry, fetch(db, seasons, entry.season_id, "season")


def _rename(db: sa.Connection, entry: Row, name: str) -> None:
    key = text.key_of(name)
    if key != entry.key and count(
        db, entries.select().filter_by(season_id=entry.season_id, key=key)
    ):
        raise LeitaiError("NAME_TAKEN", f"Another entry is called {name}. Pick another name.")
    update(db, entries, entry.id, name=name, key=key)

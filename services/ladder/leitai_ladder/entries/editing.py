"""Lets owners rename or retire an entry, and pick the version that plays in the final."""

import sqlalchemy as sa

from leitai.v1 import entries_pb2 as pb
from leitai_core.errors import LeitaiError
from leitai_ladder import text
from leitai_ladder.accounts.membership import set_team_name
from leitai_ladder.context import Caller, Ladder, count, fetch, forbidden, update
from leitai_ladder.entries.builds import rebuild_missing
from leitai_ladder.entries.details import describe_entry, describe_version
from leitai_ladder.entries.quotas import require_entry_quota
from leitai_ladder.entries.states import HAS_PLAYED, cancel_incoming
from leitai_ladder.seasons.details import BEFORE_THE_FINAL, require_state, require_unfrozen
from leitai_ladder.seasons.final import update_final
from leitai_ladder.site.admin_log import describe_changes, record
from leitai_ladder.tables import Row, entries, finalists, seasons, versions

MAX_NAME_LENGTH = 40


def entry_name(given: str) -> str:
    return text.line(given, "The entry's name", MAX_NAME_LENGTH)


def require_may_play(db: sa.Connection, caller: Caller, entry: Row, season: Row) -> None:
    if entry.disqualified:
        raise forbidden(f"{entry.name} is disqualified. Ask the organiser.")
    if entry.retired_by == "admin" and not caller.admin:
        raise forbidden(f"An admin has retired {entry.name}. Ask the organiser.")
    if entry.team_id:
        if count(db, versions.select().filter_by(entry_id=entry.id, source_digest=None)):
            raise LeitaiError("NO_SOURCE", "Its uploads were deleted with its team's last account.")
        require_entry_quota(db, season, entry.team_id, entry.id)


def update_entry(
    ladder: Ladder, caller: Caller, request: pb.UpdateEntryRequest
) -> pb.UpdateEntryResponse:
    with ladder.database.writing() as db:
        entry, season = _fetch_owned(db, caller, request.entry_id)
        before = describe_entry(db, caller, entry.id)
        # An admin can always take down a name or a text.
        if not caller.admin:
            require_state(season, ladder.now(), "change an entry", *BEFORE_THE_FINAL)
            require_unfrozen(season, "change an entry")
        elif request.HasField("retired") and not _restores_finalist(db, request):
            require_state(season, ladder.now(), "retire an entry", *BEFORE_THE_FINAL, "final")
            require_unfrozen(season, "retire an entry")
        if request.HasField("team") and entry.team_id:
            caller.require_admin()
            set_team_name(db, entry.team_id, request.team)
        if request.HasField("name"):
            _rename(db, entry, entry_name(request.name))
        if request.HasField("about"):
            update(db, entries, entry.id, about=text.about(request.about))
        if request.HasField("retired"):
            _set_retired(db, caller, entry, season, is_retired=request.retired)
        after = describe_entry(db, caller, entry.id)
        if caller.admin and (changed := describe_changes(_editable(before), _editable(after))):
            record(ladder, db, caller, f"Changed entry {entry.id}'s {changed}.")
        return pb.UpdateEntryResponse(entry=after)


def pick_version(
    ladder: Ladder, caller: Caller, request: pb.PickVersionRequest
) -> pb.PickVersionResponse:
    with ladder.database.writing() as db:
        version = fetch(db, versions, request.version_id)
        entry, season = _fetch_owned(db, caller, version.entry_id)
        require_state(season, ladder.now(), "pick a version", *BEFORE_THE_FINAL)
        is_out = entry.retired_by or entry.disqualified
        if version.state not in HAS_PLAYED or is_out or not version.source_digest:
            message = "Pick a version that is or was active, of a team's entry that still plays."
            raise LeitaiError("CANNOT_PICK", message)
        team_entries = sa.select(entries.c.id).filter_by(season_id=season.id, team_id=entry.team_id)
        team_versions = versions.update().where(versions.c.entry_id.in_(team_entries))
        db.execute(team_versions.values(picked=False))
        update(db, versions, version.id, picked=True, code="")
        rebuild_missing(db, ladder.now())
        if not caller.is_in(entry.team_id):
            record(ladder, db, caller, f"Picked version {version.number} of entry {entry.id}.")
        version = fetch(db, versions, version.id)
    return pb.PickVersionResponse(version=describe_version(version, season, owned=True))


def unpick_version(
    ladder: Ladder, caller: Caller, request: pb.UnpickVersionRequest
) -> pb.UnpickVersionResponse:
    with ladder.database.writing() as db:
        version = fetch(db, versions, request.version_id)
        entry, season = _fetch_owned(db, caller, version.entry_id)
        require_state(season, ladder.now(), "undo a pick", *BEFORE_THE_FINAL)
        update(db, versions, version.id, picked=False)
        if version.picked and not caller.is_in(entry.team_id):
            record(ladder, db, caller, f"Unpicked version {version.number} of entry {entry.id}.")
        version = fetch(db, versions, version.id)
    return pb.UnpickVersionResponse(version=describe_version(version, season, owned=True))


def _fetch_owned(db: sa.Connection, caller: Caller, entry_id: int) -> tuple[Row, Row]:
    entry = fetch(db, entries, entry_id)
    caller.require_owner(entry.team_id)
    return entry, fetch(db, seasons, entry.season_id)


def _set_retired(
    db: sa.Connection, caller: Caller, entry: Row, season: Row, *, is_retired: bool
) -> None:
    if is_retired:
        if entry.retired_by != "admin":
            by = "owner" if caller.is_in(entry.team_id) else "admin"
            update(db, entries, entry.id, retired_by=by)
        cancel_incoming(db, entry.id)
    elif entry.retired_by:
        require_may_play(db, caller, entry, season)
        update(db, entries, entry.id, retired_by=None)
    update_final(db, season.id)


def _restores_finalist(db: sa.Connection, request: pb.UpdateEntryRequest) -> bool:
    """Return whether the request restores a retired finalist, which is allowed at any time."""
    as_finalist = finalists.select().filter_by(entry_id=request.entry_id)
    return not request.retired and count(db, as_finalist) > 0


def _rename(db: sa.Connection, entry: Row, name: str) -> None:
    key = text.key_of(name)
    namesakes = entries.select().filter_by(season_id=entry.season_id, key=key)
    if key != entry.key and count(db, namesakes):
        raise LeitaiError("NAME_TAKEN", f"Another entry is called {name}. Pick another name.")
    update(db, entries, entry.id, name=name, key=key)


def _editable(entry: pb.Entry) -> dict[str, object]:
    return {name: getattr(entry, name) for name in ("name", "about", "team", "retired")}

"""State changes of entries and their versions: creation, activation, rejection and withdrawal."""

import sqlalchemy as sa

from leitai.v1.work_pb2 import Rejection
from leitai_core.rating.entry_stats import EntryStats
from leitai_ladder import text
from leitai_ladder.accounts.membership import sole_member
from leitai_ladder.context import fetch, insert, update
from leitai_ladder.seasons.class_ratings import enter_class
from leitai_ladder.tables import Row, entries, jobs, seasons, seats, versions
from leitai_ladder.work.results import end_match, next_event

HAS_PLAYED = ("active", "replaced")
_MAX_REASON_LENGTH = 4000


def add_entry(db: sa.Connection, season_id: int, team_id: int | None, name: str) -> int:
    identity = {"season_id": season_id, "team_id": team_id, "name": name, "key": text.key_of(name)}
    stats = EntryStats().columns()
    return insert(db, entries, **identity, **stats, brought_by=sole_member(db, team_id))


def activate(db: sa.Connection, version: Row) -> None:
    """Make a version its entry's active one. Until now, an upload has not changed its entry."""
    entry = fetch(db, entries, version.entry_id)
    cancel_incoming(db, entry.id, versions.c.number < version.number)
    previous = versions.update().filter_by(entry_id=entry.id, state="active")
    db.execute(previous.values(state="replaced"))
    update(db, versions, version.id, state="active", event=next_event(db, entry.season_id))
    stats = EntryStats.of(entry).with_new_version()
    playing = {"version": version.number, "retired_by": None, "paired_at": 0.0}
    update(db, entries, entry.id, **playing, **stats.columns())
    enter_class(db, fetch(db, seasons, entry.season_id), version)


def reject(db: sa.Connection, version_id: int, rejection: Rejection) -> None:
    fields = {key.name: text.clipped(it, _MAX_REASON_LENGTH) for key, it in rejection.ListFields()}
    _end_intake(db, version_id, state="rejected", **fields)


def withdraw(db: sa.Connection, job: Row) -> None:
    """Cancel a job, with its match or upload. A runner that holds it loses its lease."""
    db.execute(jobs.delete().filter_by(id=job.id))
    if job.match_id:
        end_match(db, job.match_id, state="dropped")
    if job.version_id:
        _end_intake(db, job.version_id, state="cancelled")


def _end_intake(db: sa.Connection, version_id: int, **values: object) -> None:
    """Set an upload's final state. A version that was only being rebuilt keeps its state."""
    incoming = versions.update().filter_by(id=version_id).where(versions.c.state.not_in(HAS_PLAYED))
    db.execute(incoming.values(values))


def cancel_incoming(db: sa.Connection, entry_id: int, *which: sa.ColumnElement[bool]) -> None:
    incoming = jobs.select().join(versions).where(versions.c.state.not_in(HAS_PLAYED), *which)
    for job in db.execute(incoming.filter_by(entry_id=entry_id)).all():
        withdraw(db, job)


def withdraw_work(db: sa.Connection, entry_id: int) -> None:
    """Cancel all of an entry's builds and matches, except those that are suspended."""
    its_versions = jobs.c.version_id.in_(sa.select(versions.c.id).filter_by(entry_id=entry_id))
    its_matches = jobs.c.match_id.in_(sa.select(seats.c.match_id).filter_by(entry_id=entry_id))
    # Leave out other entries' trial matches, in which this entry is the anchor.
    is_its_job = its_versions | (its_matches & jobs.c.version_id.is_(None))
    for job in db.execute(jobs.select().where(is_its_job, jobs.c.state != "suspended")).all():
        withdraw(db, job)

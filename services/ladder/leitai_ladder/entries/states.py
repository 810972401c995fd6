"""How an entry begins, and how a version's way in ends."""

import sqlalchemy as sa

from leitai.v1.work_pb2 import Rejection
from leitai_ladder import text
from leitai_ladder.ladder import fetch, insert, update
from leitai_ladder.maths.form import Form
from leitai_ladder.tables import Row, entries, jobs, versions
from leitai_ladder.work.results import end_match, next_event

HAS_PLAYED = ("active", "replaced")
_LONGEST_REASON = 4000


def add_entry(db: sa.Connection, season_id: int, team_id: int | None, name: str) -> int:
    who = {"season_id": season_id, "team_id": team_id, "name": name, "key": text.key_of(name)}
    return insert(db, entries, **who, **Form().columns())


def activate(db: sa.Connection, version: Row) -> None:
    entry = fetch(db, entries, version.entry_id, "entry")
    previous = versions.update().filter_by(entry_id=entry.id, state="active")
    db.execute(previous.values(state="replaced"))
    update(db, versions, version.id, state="active", event=next_event(db, entry.season_id))
    form = Form.of(entry).with_new_version()
    update(db, entries, entry.id, version=version.number, paired_at=0.0, **form.columns())


def reject(db: sa.Connection, version_id: int, why: Rejection) -> None:
    told = {field.name: text.clipped(it, _LONGEST_REASON) for field, it in why.ListFields()}
    _end_intake(db, version_id, state="rejected", **told)


def withdraw(db: sa.Connection, job: Row) -> None:
    """A runner that has the job loses its lease."""
    db.execute(jobs.delete().filter_by(id=job.id))
    if job.match_id:
        end_match(db, job.match_id, state="dropped")
    if job.version_id:
        _end_intake(db, job.version_id, state="cancelled")


def _end_intake(db: sa.Connection, version_id: int, **values: object) -> None:
    """A version that has played, and was only being built again, keeps its state."""
    incoming = versions.update().filter_by(id=version_id).where(versions.c.state.not_in(HAS_PLAYED))
    db.execute(incoming.values(values))


def cancel_incoming(db: sa.Connection, entry_id: int) -> None:
    for job in db.execute(jobs.select().join(versions).filter_by(entry_id=entry_id)).all():
        withdraw(db, job)

"""Deletes the builds of versions that can no longer play, and rebuilds them when needed."""

import sqlalchemy as sa

from leitai_ladder.context import Ladder
from leitai_ladder.files import delete_archives
from leitai_ladder.tables import entries, jobs, seasons, seats, versions
from leitai_ladder.work.enqueue import queue_intake

_CLEAN_UP_BATCH = 200
_WITH_SEASONS = versions.join(entries).join(seasons)
_HAS_A_MATCH = versions.c.id.in_(
    sa.select(seats.c.version_id).join_from(jobs, seats, seats.c.match_id == jobs.c.match_id)
)
_CAN_PLAY = (seasons.c.state != "closed") & (
    versions.c.state.in_(("built", "admitted", "active")) | versions.c.picked | _HAS_A_MATCH
)
_LACKS_ITS_BUILD = (
    (versions.c.picked | (versions.c.state == "active"))
    & versions.c.source_digest.is_not(None)
    & versions.c.built_digest.is_(None)
    # A version whose rebuild failed has an error code, until it is picked again.
    & (versions.c.code == "")
)


def clean_up_builds(ladder: Ladder) -> None:
    """Delete the builds that can no longer play, and queue those that are needed again."""
    builds = sa.select(*versions.c["id", "built_digest"]).select_from(_WITH_SEASONS)
    unplayable = builds.where(versions.c.built_digest.is_not(None), ~_CAN_PLAY)
    unplayable, missing = unplayable.limit(_CLEAN_UP_BATCH), _to_rebuild(_LACKS_ITS_BUILD)
    with ladder.database.reading() as db:
        if not (db.execute(unplayable).first() or db.execute(missing).first()):
            return
    with ladder.database.writing() as db:
        rebuild_missing(db, ladder.now())
        found: dict[int, str] = dict(db.execute(unplayable).all())
        removed = versions.update().where(versions.c.id.in_(found))
        db.execute(removed.values(built_digest=None, built_bytes=0))
        unused = unused_archives(db, set(found.values()))
    delete_archives(ladder.blobs, unused)


def unused_archives(db: sa.Connection, digests: set[str]) -> set[str]:
    """Return the digests that no version refers to. Several versions may share an archive."""
    for column in versions.c["built_digest", "source_digest"]:
        digests = digests - set(db.scalars(sa.select(column).where(column.in_(digests))))
    return digests


def rebuild_missing(db: sa.Connection, now: float) -> None:
    """Queue rebuilds: of picked old versions, and for a closed season that is to have a final."""
    _rebuild(db, _LACKS_ITS_BUILD, now)


def rebuild_lost(ladder: Ladder, digest: str) -> None:
    """Queue a rebuild of a lost archive. A backup lacks any build deleted while it was taken."""
    with ladder.database.writing() as db:
        _rebuild(db, versions.c.built_digest == digest, ladder.now())


def _rebuild(db: sa.Connection, which: sa.ColumnElement[bool], now: float) -> None:
    for version_id, season_id in db.execute(_to_rebuild(which)).all():
        queue_intake(db, season_id, "build", version_id, now)


def _to_rebuild(which: sa.ColumnElement[bool]) -> sa.Select[int, int]:
    queued = sa.select(jobs.c.version_id).filter_by(kind="build")
    needed = sa.select(versions.c.id, entries.c.season_id).select_from(_WITH_SEASONS)
    return needed.where(which, _CAN_PLAY, versions.c.id.not_in(queued))

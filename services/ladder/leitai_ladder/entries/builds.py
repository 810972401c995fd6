"""Bounds what a team stores. A build is kept while it can play, and made again if need be."""

import sqlalchemy as sa

from leitai.v1.work_pb2 import Rejection
from leitai_ladder.files import delete_archives
from leitai_ladder.ladder import Ladder
from leitai_ladder.seasons.settings import settings_of
from leitai_ladder.tables import Row, entries, jobs, seasons, seats, versions
from leitai_ladder.work.scheduling import queue_intake

_REMOVED_AT_ONCE = 200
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
    # One that has failed to build again has a code, until it is picked anew.
    & (versions.c.code == "")
)


def lack_of_storage(
    db: sa.Connection, season: Row, team_id: int, more_bytes: int
) -> Rejection | None:
    each = versions.c.size_bytes + versions.c.built_bytes + sa.func.length(versions.c.log)
    stored = sa.select(sa.func.sum(each)).join_from(versions, entries)
    used = int(db.scalar(stored.filter_by(season_id=season.id, team_id=team_id)) or 0)
    if used + more_bytes <= (most := settings_of(season).storage_mib) << 20:
        return None
    return Rejection(
        code="STORAGE_FULL",
        message=f"A team may store {most:,} MiB of uploads and builds, and yours has "
        f"{used >> 20:,} before these {more_bytes >> 20:,}.",
        remedy="Send less, or ask the organiser for more.",
    )


def tidy_builds(ladder: Ladder) -> None:
    """Remove those that can no longer play, and queue those that are needed again."""
    spent = sa.select(*versions.c["id", "built_digest"]).select_from(_WITH_SEASONS)
    spent = spent.where(versions.c.built_digest.is_not(None), ~_CAN_PLAY).limit(_REMOVED_AT_ONCE)
    with ladder.database.reading() as db:
        if not (db.execute(spent).first() or db.execute(_to_rebuild(_LACKS_ITS_BUILD)).first()):
            return
    with ladder.database.writing() as db:
        rebuild_missing(db, ladder.now())
        found: dict[int, str] = dict(db.execute(spent).all())
        removed = versions.update().where(versions.c.id.in_(found))
        db.execute(removed.values(built_digest=None, built_bytes=0))
        unused = unused_archives(db, set(found.values()))
    delete_archives(ladder.blobs, unused)


def unused_archives(db: sa.Connection, digests: set[str]) -> set[str]:
    """Archives are stored by their digests, so several versions may share one."""
    for column in versions.c["built_digest", "source_digest"]:
        digests = digests - set(db.scalars(sa.select(column).where(column.in_(digests))))
    return digests


def rebuild_missing(db: sa.Connection, now: float) -> None:
    """Of old versions that are picked, and of a closed season that is to have a final."""
    _rebuild(db, _LACKS_ITS_BUILD, now)


def rebuild_lost(ladder: Ladder, digest: str) -> None:
    """A backup lacks a build that was removed while the backup was being taken."""
    with ladder.database.writing() as db:
        _rebuild(db, versions.c.built_digest == digest, ladder.now())


def _rebuild(db: sa.Connection, which: sa.ColumnElement[bool], now: float) -> None:
    for version_id, season_id in db.execute(_to_rebuild(which)).all():
        queue_intake(db, season_id, "build", version_id, now)


def _to_rebuild(which: sa.ColumnElement[bool]) -> sa.Select[int, int]:
    queued = sa.select(jobs.c.version_id).filter_by(kind="build")
    needed = sa.select(versions.c.id, entries.c.season_id).select_from(_WITH_SEASONS)
    return needed.where(which, _CAN_PLAY, versions.c.id.not_in(queued))

"""A team's quotas in a season: entries, uploads a day, and storage."""

import math

import sqlalchemy as sa

from leitai.v1.work_pb2 import Rejection
from leitai_core.errors import Blame, LeitaiError
from leitai_ladder.context import DAY_SECONDS
from leitai_ladder.seasons.details import IS_RANKED
from leitai_ladder.seasons.settings import settings_of
from leitai_ladder.tables import Row, entries, versions

INCOMING = ("uploaded", "built", "admitted")
"""The states of a version that has yet to become active or fail."""


def counted_entries(db: sa.Connection, season_id: int, team_id: int) -> list[Row]:
    """Return the entries that count towards the quota. One whose uploads all failed does not."""
    incoming = sa.exists().where(
        versions.c.entry_id == entries.c.id, versions.c.state.in_(INCOMING)
    )
    team_entries = entries.select().filter_by(season_id=season_id, team_id=team_id)
    return list(db.execute(team_entries.where(IS_RANKED | incoming).order_by("id")))


def require_entry_quota(db: sa.Connection, season: Row, team_id: int, entry_id: int = 0) -> None:
    """Fail if the team has no room for this entry, or by default for a new one."""
    maximum = settings_of(season).entries_per_team
    taken = [each.id for each in counted_entries(db, season.id, team_id)]
    if entry_id not in taken and len(taken) >= maximum:
        raise LeitaiError(
            "TOO_MANY_ENTRIES",
            f"Your team has all the entries that it may have ({maximum}). Upload to one of them by "
            "its name, or retire one.",
        )


def require_upload_quota(
    db: sa.Connection, season_id: int, team_id: int, maximum: int, now: float
) -> None:
    oldest = db.scalar(
        sa.select(versions.c.created_at)
        .join(entries)
        .filter_by(season_id=season_id, team_id=team_id)
        .order_by(versions.c.created_at.desc())
        .offset(maximum - 1)
        .limit(1)
    )
    if oldest is not None and (wait := oldest + DAY_SECONDS - now) > 0:
        raise LeitaiError(
            "TOO_MANY_UPLOADS",
            f"A team may upload {maximum:,} times in 24 hours. Try again in "
            f"{math.ceil(wait / 60):,} minutes; `leitai check --sandbox` tries a bot at home.",
            Blame.TOO_OFTEN,
        )


def storage_rejection(
    db: sa.Connection, season: Row, team_id: int, more_bytes: int
) -> Rejection | None:
    """Return a rejection if `more_bytes` would take the team over its storage quota."""
    each = versions.c.size_bytes + versions.c.built_bytes + sa.func.length(versions.c.log)
    stored = sa.select(sa.func.sum(each)).join_from(versions, entries)
    used = int(db.scalar(stored.filter_by(season_id=season.id, team_id=team_id)) or 0)
    if used + more_bytes <= (maximum := settings_of(season).storage_mib) << 20:
        return None
    return Rejection(
        code="STORAGE_FULL",
        message=f"A team may store {maximum:,} MiB of uploads and builds, and yours has "
        f"{used >> 20:,} before these {more_bytes >> 20:,}.",
        remedy="Send less, or ask the organiser for more.",
    )

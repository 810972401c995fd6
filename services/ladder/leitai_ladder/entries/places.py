"""A team's places for entries. An entry whose uploads have all failed takes none."""

import sqlalchemy as sa

from leitai_core.errors import LeitaiError
from leitai_ladder.seasons.overview import IS_RANKED
from leitai_ladder.seasons.settings import settings_of
from leitai_ladder.tables import Row, entries, versions

INCOMING = ("uploaded", "built", "admitted")
"""The states of a version that has yet to become active or fail."""


def places_taken(db: sa.Connection, season_id: int, team_id: int) -> list[Row]:
    incoming = sa.exists().where(
        versions.c.entry_id == entries.c.id, versions.c.state.in_(INCOMING)
    )
    theirs = entries.select().filter_by(season_id=season_id, team_id=team_id)
    return list(db.execute(theirs.where(IS_RANKED | incoming).order_by("id")))


def require_place(db: sa.Connection, season: Row, team_id: int, entry_id: int = 0) -> None:
    """For an entry, which may have one already; by default, for a new one."""
    most = settings_of(season).entries_per_team
    taken = [each.id for each in places_taken(db, season.id, team_id)]
    if entry_id not in taken and len(taken) >= most:
        raise LeitaiError(
            "TOO_MANY_ENTRIES",
            f"Your team has all the entries that it may have ({most}). Upload to one of them by "
            "its name, or retire one.",
        )

"""Stores and queries the entries' ratings within weight classes.

An entry has a rating in each class that one of its versions has been in, and is ranked in the class
of its active version.
"""

from collections.abc import Sequence
from typing import Any

import sqlalchemy as sa

from leitai_core.models.weight_classes import class_of, shared_class
from leitai_core.rating.entry_stats import EntryStats, after_match
from leitai_ladder.seasons.settings import classes_of
from leitai_ladder.tables import Row, class_ratings, entries, seats, versions


def active_class_ratings(season: Row) -> sa.Select[Any]:
    """Select the rating of each entry whose active version is in a class, joined to `entries`."""
    is_active = (versions.c.entry_id == entries.c.id) & (versions.c.number == entries.c.version)
    smallest_first = [(versions.c.model_bytes <= limit, limit) for limit in classes_of(season)]
    is_its_class = (
        class_ratings.c.weight_class == sa.case(*smallest_first) if smallest_first else sa.false()
    )
    return (
        sa.select(class_ratings)
        .select_from(class_ratings.join(entries).join(versions, is_active))
        .where(entries.c.season_id == season.id, is_its_class)
    )


def enter_class(db: sa.Connection, season: Row, version: Row) -> None:
    """Start or resume an entry's rating in the class of its new version, if that has one."""
    if (limit := class_of(version.model_bytes, classes_of(season))) is None:
        return
    key = {"entry_id": version.entry_id, "weight_class": limit}
    row = db.execute(class_ratings.select().filter_by(**key)).first()
    stats = (EntryStats.of(row) if row else EntryStats()).with_new_version()
    write = class_ratings.update().filter_by(**key) if row else class_ratings.insert()
    db.execute(write.values(**key, **stats.columns(), paired_at=0.0))


def rate_in_class(
    db: sa.Connection,
    season: Row,
    match_id: int,
    ranks: Sequence[int],
    board: str,
    *,
    is_repeat: bool,
) -> None:
    """Rate a match in a weight class, if the versions that played it are all in that class."""
    if not (limits := classes_of(season)):
        return
    seated = sa.select(*versions.c["entry_id", "model_bytes"]).join(seats)
    players = db.execute(seated.filter_by(match_id=match_id).order_by(seats.c.seat)).all()
    if (limit := shared_class((each.model_bytes for each in players), limits)) is None:
        return
    keys = [{"entry_id": each.entry_id, "weight_class": limit} for each in players]
    rows = [db.execute(class_ratings.select().filter_by(**key)).one() for key in keys]
    after = after_match([EntryStats.of(row) for row in rows], ranks, board, is_repeat=is_repeat)
    for key, stats in zip(keys, after, strict=True):
        db.execute(class_ratings.update().filter_by(**key).values(stats.columns()))

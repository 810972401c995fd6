"""Recomputes a season's ratings from its results and versions, to check or repair them."""

import heapq
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

import sqlalchemy as sa

from leitai.v1 import seasons_pb2 as pb
from leitai_core.models.weight_classes import shared_class
from leitai_core.rating.entry_stats import EntryStats, after_match, pairwise_records
from leitai_core.rating.records import HeadToHead
from leitai_ladder.context import Caller, Ladder, fetch, update
from leitai_ladder.seasons.details import BEFORE_THE_FINAL, require_state
from leitai_ladder.seasons.settings import classes_of
from leitai_ladder.site.admin_log import record
from leitai_ladder.tables import (
    Row,
    class_ratings,
    entries,
    matches,
    meetings,
    seasons,
    seats,
    versions,
)
from leitai_ladder.work.results import meeting_of, meeting_row, seat_rating

_ClassStats = dict[tuple[int, int], EntryStats]
"""Keyed by entry and weight class."""


@dataclass
class _Rebuilt:
    stats: dict[int, EntryStats]
    meetings: dict[tuple[int, int], HeadToHead]
    matches: int = 0


def rebuild_ratings(
    ladder: Ladder, caller: Caller, request: pb.RebuildRatingsRequest
) -> pb.RebuildRatingsResponse:
    # A check needs only a snapshot, so it does not block incoming results.
    with ladder.database.writing() if request.store else ladder.database.reading() as db:
        season = fetch(db, seasons, request.season_id)
        if request.store:
            action = "store rebuilt ratings"
            require_state(season, ladder.now(), action, *BEFORE_THE_FINAL, "final")
        rebuilt = _rebuild(db, season.id, fix_seats=request.store)
        stored = db.execute(entries.select().filter_by(season_id=season.id)).all()
        differing = {
            entry.id
            for entry in stored
            if not rebuilt.stats[entry.id].columns().items() <= entry._asdict().items()
        }
        differing |= _differing_meetings(db, season.id, rebuilt)
        in_classes = _rebuild_classes(db, season)
        differing |= _differing_classes(db, season.id, in_classes)
        if request.store:
            _store_classes(db, season.id, in_classes)
            record(ladder, db, caller, f"Stored rebuilt ratings for season {season.id}.")
            for entry_id in differing:
                update(db, entries, entry_id, **rebuilt.stats[entry_id].columns())
                db.execute(meetings.delete().filter_by(entry_id=entry_id))
            rows = [meeting_row(*it) for it in rebuilt.meetings.items() if it[0][0] in differing]
            if rows:
                db.execute(meetings.insert(), rows)
    return pb.RebuildRatingsResponse(
        matches=rebuilt.matches, entries=len(stored), differing_entry_ids=sorted(differing)
    )


def rebuild_class_ratings(db: sa.Connection, season: Row) -> None:
    """Rate the season's results in its weight classes, as if it had always had these classes."""
    _store_classes(db, season.id, _rebuild_classes(db, season))


def _rebuild(db: sa.Connection, season_id: int, *, fix_seats: bool) -> _Rebuilt:
    rebuilt = _Rebuilt(defaultdict(EntryStats), defaultdict(HeadToHead))
    stats, fixes = rebuilt.stats, []
    for rows in _events(db, season_id):
        if len(rows) == 1:
            stats[rows[0].entry_id] = stats[rows[0].entry_id].with_new_version()
            continue
        rebuilt.matches += 1
        entry_ids, ranks = [seat.entry_id for seat in rows], [seat.rank for seat in rows]
        before = [stats[entry_id] for entry_id in entry_ids]
        match = rows[0]
        after = after_match(before, ranks, match.cluster, is_repeat=match.is_repeat)
        for seat, old, new in zip(rows, before, after, strict=True):
            stats[seat.entry_id] = new
            correct = seat_rating(old, new) if fix_seats else None
            if correct and not correct.items() <= seat._asdict().items():
                fixes.append((seat, correct))
        for pair, game in pairwise_records(entry_ids, ranks):
            so_far = rebuilt.meetings[pair]
            rebuilt.meetings[pair] = so_far.after(game, match.cluster, is_repeat=match.is_repeat)
    for seat, correct in fixes:
        db.execute(seats.update().filter_by(match_id=seat.match_id, seat=seat.seat).values(correct))
    return rebuilt


def _rebuild_classes(db: sa.Connection, season: Row) -> _ClassStats:
    stats: _ClassStats = defaultdict(EntryStats)
    limits = classes_of(season)
    for rows in _events(db, season.id) if limits else ():
        if (limit := shared_class((row.model_bytes for row in rows), limits)) is None:
            continue
        keys = [(row.entry_id, limit) for row in rows]
        before = [stats[key] for key in keys]
        if len(rows) == 1:
            after = [before[0].with_new_version()]
        else:
            match, ranks = rows[0], [seat.rank for seat in rows]
            after = after_match(before, ranks, match.cluster, is_repeat=match.is_repeat)
        stats.update(zip(keys, after, strict=True))
    return stats


def _events(db: sa.Connection, season_id: int) -> Iterator[list[Row]]:
    """Yield the season's events in order: a rated match's seats, or one row for a new version."""
    new_versions = db.execute(
        sa.select(*versions.c["event", "entry_id", "model_bytes"])
        .join(entries)
        .where(entries.c.season_id == season_id, versions.c.event.is_not(None))
        .order_by(versions.c.event)
    ).all()
    rated = db.execute(
        sa.select(*matches.c["event", "cluster", "is_repeat"], seats, versions.c.model_bytes)
        .join_from(matches, seats)
        .join(versions, versions.c.id == seats.c.version_id)
        .where(matches.c.season_id == season_id, matches.c.event.is_not(None))
        .order_by(matches.c.event, seats.c.seat)
        .execution_options(yield_per=10_000)
    )
    merged = heapq.merge(new_versions, rated, key=lambda row: row.event)
    return (list(rows) for _, rows in groupby(merged, lambda row: row.event))


def _in_season(table: sa.Table, season_id: int) -> sa.ColumnElement[bool]:
    return table.c.entry_id.in_(sa.select(entries.c.id).filter_by(season_id=season_id))


def _differing_classes(db: sa.Connection, season_id: int, rebuilt: _ClassStats) -> set[int]:
    rows = db.execute(class_ratings.select().where(_in_season(class_ratings, season_id)))
    stored = {(row.entry_id, row.weight_class): row._asdict() for row in rows}
    wrong = {
        it for it in rebuilt if not rebuilt[it].columns().items() <= stored.get(it, {}).items()
    }
    return {entry_id for entry_id, _ in wrong | (stored.keys() - rebuilt.keys())}


def _store_classes(db: sa.Connection, season_id: int, rebuilt: _ClassStats) -> None:
    db.execute(class_ratings.delete().where(_in_season(class_ratings, season_id)))
    rows = [
        {"entry_id": entry_id, "weight_class": limit, **stats.columns()}
        for (entry_id, limit), stats in rebuilt.items()
    ]
    if rows:
        db.execute(class_ratings.insert(), rows)


def _differing_meetings(db: sa.Connection, season_id: int, rebuilt: _Rebuilt) -> set[int]:
    stored = {
        (row.entry_id, row.opponent_id): meeting_of(row)
        for row in db.execute(meetings.select().where(_in_season(meetings, season_id)))
    }
    pairs = stored.keys() | rebuilt.meetings.keys()
    return {pair[0] for pair in pairs if stored.get(pair) != rebuilt.meetings.get(pair)}

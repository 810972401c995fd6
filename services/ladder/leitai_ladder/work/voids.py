"""Tracks voids (matches that fail after starting), and forfeits an entry that causes them.

Otherwise a bot could escape a loss by breaking its match.
"""

import logging
from collections.abc import Collection
from itertools import groupby
from typing import Any

import sqlalchemy as sa

from leitai_core.rating.void_attribution import Tries, culprit, void_p_value
from leitai_ladder.context import DAY_SECONDS, count
from leitai_ladder.tables import Row, jobs, matches, seats, voids
from leitai_ladder.work.results import Result, SeatResult, by_seat, store_result

VOID_RETENTION_SECONDS = DAY_SECONDS
_SET_ASIDE_SECONDS = 600
_log = logging.getLogger(__name__)


def seconds_held(job: Row, now: float) -> float:
    return max(0.0, now - job.leased_at) if job.leased_at else 0.0


def record_void(db: sa.Connection, job: Row, suspects: Collection[int], now: float) -> None:
    """Record a failed try at a rated match. If one entry is to blame, it forfeits such matches."""
    seated = by_seat(db, job.match_id, seats.c.entry_id)
    common = {"season_id": job.season_id, "match_id": job.match_id, "created_at": now}
    common["seconds"] = seconds_held(job, now)
    rows = [{"entry_id": it, "is_suspect": seat in suspects} for seat, it in enumerate(seated)]
    db.execute(voids.insert(), [common | row for row in rows])
    suspected = [row["entry_id"] for row in rows if row["is_suspect"]]
    if blamed := culprit({each: _void_probability(db, job.season_id, each) for each in suspected}):
        its_voids = sa.select(voids.c.match_id).filter_by(entry_id=blamed, is_suspect=True)
        unplayed = jobs.select().where(jobs.c.state.in_(("queued", "set_aside")))
        for each in db.execute(unplayed.where(jobs.c.match_id.in_(its_voids))).all():
            _forfeit(db, each, blamed, now)


def failing_matches(db: sa.Connection, season_id: int, now: float) -> list[list[int]]:
    """Return the entries of each rated match that awaits a retry, or was recently set aside.

    Suspects come first, so that they sit out where two entries fail equally often.
    """
    is_suspect = sa.exists().where(
        voids.c.match_id == seats.c.match_id,
        voids.c.entry_id == seats.c.entry_id,
        voids.c.is_suspect,
    )
    is_waiting = (jobs.c.state == "queued") & (jobs.c.tries > 0)
    was_set_aside = (jobs.c.state == "set_aside") & (jobs.c.due_at > now - _SET_ASIDE_SECONDS)
    found = db.execute(
        sa.select(seats.c.match_id, seats.c.entry_id)
        .join_from(jobs, seats, seats.c.match_id == jobs.c.match_id)
        .join(matches, matches.c.id == jobs.c.match_id)
        .where(jobs.c.season_id == season_id, matches.c.kind.in_(("ladder", "final")))
        .where(is_waiting | was_set_aside)
        .order_by(seats.c.match_id, is_suspect.desc(), seats.c.seat)
    )
    return [[it.entry_id for it in match] for _, match in groupby(found, lambda it: it.match_id)]


def _void_probability(db: sa.Connection, season_id: int, entry_id: int) -> float:
    """Return the probability of the entry's voids by chance, among the tries since its first."""
    suspects = sa.select(voids.c.match_id).filter_by(season_id=season_id, is_suspect=True)
    own_voids = suspects.filter_by(entry_id=entry_id)
    in_those = suspects.with_only_columns(sa.func.count()).where(voids.c.match_id.in_(own_voids))
    by_opponent = in_those.where(voids.c.entry_id != entry_id).group_by(voids.c.entry_id)
    # An opponent that was in all of the entry's voids could equally be their cause.
    if max(db.scalars(by_opponent), default=0) >= count(db, own_voids):
        return 1.0
    earliest = sa.func.min(voids.c.created_at), sa.func.min(voids.c.match_id)
    since, first_match = db.execute(own_voids.with_only_columns(*earliest)).one()
    voided = voids.select().filter_by(season_id=season_id).where(voids.c.created_at >= since)
    played = (
        sa.select(matches.c.seconds)
        .join_from(matches, seats)
        .where(matches.c.season_id == season_id, matches.c.state == "played")
        .where(matches.c.id >= first_match, matches.c.played_at >= since)
        .where(matches.c.prefix.is_not(None), matches.c.kind.not_in(("challenge", "human")))
    )

    def tries(voided: sa.Select[Any], played: sa.Select[Any]) -> Tries:
        suspect = count(db, voided.filter_by(is_suspect=True))
        both = sa.union_all(voided.with_only_columns(voids.c.seconds), played).subquery()
        total, seconds = db.execute(sa.select(sa.func.count(), sa.func.sum(both.c.seconds))).one()
        return Tries(suspect, total, seconds)

    own = tries(voided.filter_by(entry_id=entry_id), played.where(seats.c.entry_id == entry_id))
    return void_p_value(own, tries(voided, played))


def _forfeit(db: sa.Connection, job: Row, blamed: int, now: float) -> None:
    """Store a match as lost by the blamed entry. The others share first place."""
    lost = [each == blamed for each in by_seat(db, job.match_id, seats.c.entry_id)]
    result = Result(
        engine_digest="",
        seed=0,
        ranks=[len(lost) if each else 1 for each in lost],
        scores=[0] * len(lost),
        reason="forfeit",
        turns=0,
        seats=[SeatResult(0, "voids" if each else None) for each in lost],
    )
    db.execute(jobs.delete().filter_by(id=job.id))
    store_result(db, job.match_id, result, now)
    _log.warning("entry %d forfeits match %d: its matches keep breaking off", blamed, job.match_id)

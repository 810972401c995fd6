"""Decides when a runner may take a person's game, and drops the games that cannot go on.

Such a game holds its bots' slots (cores or pods) for minutes, so people get at most half of a
runner's slots, or else half of its time. It is never retried: nobody can play the same game twice.
"""

import logging
from collections.abc import Sequence

import sqlalchemy as sa

from leitai.v1 import work_pb2 as pb
from leitai_ladder.context import Ladder
from leitai_ladder.site.settings import site_settings
from leitai_ladder.tables import Row, boards, human_seats, jobs, matches, pairings, seats
from leitai_ladder.work.enqueue import HUMAN, PLAY
from leitai_ladder.work.results import end_match

QUEUE_SECONDS = 600
"""How long a person's game may wait for a runner."""
HUMAN_JOBS = jobs.select().filter_by(priority=HUMAN)
_WITH_TERMS = (
    sa.select(jobs, boards.c.players, pairings.c.limits)
    .join_from(jobs, matches)
    .join(pairings)
    .join(boards, boards.c.id == pairings.c.board_id)
    .where(jobs.c.priority == HUMAN)
)
_log = logging.getLogger(__name__)


def held_slots(db: sa.Connection, runner: str) -> int:
    """Return how many of a runner's slots people hold: one for each bot that they play."""
    its_games = db.execute(_WITH_TERMS.where(jobs.c.runner == runner))
    return sum(job.players - 1 for job in its_games if job.state == "leased")


def needs_more_than(slots: int, seasons: Sequence[Row]) -> sa.ColumnElement[bool]:
    """Select the jobs that cannot start on so few slots. Only in real time is that ever so."""
    in_real_time = [each.id for each in seasons if each.settings.get("realtime")]
    is_wide = sa.exists().where(seats.c.match_id == jobs.c.match_id, seats.c.seat >= slots)
    return jobs.c.season_id.in_(in_real_time) & is_wide


def next_human_job(
    db: sa.Connection,
    runner: pb.ClaimWorkRequest,
    seasons: Sequence[Row],
    due: sa.Select[*tuple[object, ...]],
    now: float,
) -> Row | None:
    """Return the oldest person's game of these seasons that may go before the `due` jobs."""
    if not runner.slots:
        return None
    season_ids = [each.id for each in seasons]
    every = db.execute(_WITH_TERMS.order_by(jobs.c.id)).all()
    queued = [job for job in every if job.state == "queued" and job.season_id in season_ids]
    playing = sum(job.state == "leased" for job in every)
    if not queued or playing >= site_settings(db).human_games_at_once:
        return None

    def any_rated(*which: sa.ColumnElement[bool]) -> bool:
        rated = due.where(jobs.c.priority == PLAY, jobs.c.season_id.in_(season_ids), *which)
        return db.execute(rated.limit(1)).first() is not None

    held = held_slots(db, runner.runner)
    if not held and (not any_rated() or _has_rested(db, runner.runner, now)):
        return queued[0]

    def leaves_room(bots: int) -> bool:
        spare = runner.slots - held - bots
        return 2 * spare >= runner.slots and not any_rated(needs_more_than(spare, seasons))

    sizes = {it for it in {job.players for job in queued} if leaves_room(it - 1)}
    return next((job for job in queued if job.players in sizes), None)


def note_lease(db: sa.Connection, job: Row, now: float) -> None:
    """Record for how long a runner has had a person's game. Call it on a claim or a renewal."""
    held = {"runner": job.runner, "started_at": job.leased_at, "renewed_at": now}
    db.execute(human_seats.update().filter_by(match_id=job.match_id), held)


def drop(db: sa.Connection, job: Row, reason: str) -> None:
    """End a person's game with no result. A runner that holds it loses its lease."""
    db.execute(jobs.delete().filter_by(id=job.id))
    end_match(db, job.match_id, state="dropped", reason=reason)
    _log.info("dropped match %d, a person's game: %s", job.match_id, reason)


def drop_games_of(db: sa.Connection, account_id: int) -> None:
    theirs = sa.select(human_seats.c.match_id).filter_by(account_id=account_id)
    for job in db.execute(HUMAN_JOBS.where(jobs.c.match_id.in_(theirs))).all():
        drop(db, job, "cancelled")


def drop_overdue(ladder: Ladder) -> None:
    """Drop the games that no runner took, and those that have held one for too long."""

    def overdue(db: sa.Connection) -> list[Row]:
        return [job for job in db.execute(_WITH_TERMS) if _deadline(job) < ladder.now()]

    with ladder.database.reading() as db:
        if not overdue(db):
            return
    with ladder.database.writing(brief=True) as db:
        for job in overdue(db):
            drop(db, job, "no_runner" if job.state == "queued" else "too_long")


def _deadline(job: Row) -> float:
    if job.state == "queued":
        return float(job.created_at + QUEUE_SECONDS)
    # The referee limits only the person's time. The bots get as long again.
    limits = job.limits["human_limits"]
    return float(job.leased_at + (limits["wait_ms"] + 2 * limits["total_ms"]) / 1000)


def _has_rested(db: sa.Connection, runner: str, now: float) -> bool:
    """Return whether a runner has been free of people for as long as its last game lasted."""
    latest = human_seats.select().filter_by(runner=runner).order_by(human_seats.c.started_at.desc())
    last = db.execute(latest.limit(1)).first()
    return last is None or now - last.renewed_at >= last.renewed_at - last.started_at

"""All that the ladder does unasked. Any number of ladders may do it at once."""

import sqlalchemy as sa
from prometheus_client import Gauge

from leitai_ladder.files import MatchFiles
from leitai_ladder.ladder import Ladder, count, fetch, update
from leitai_ladder.seasons.course import close
from leitai_ladder.seasons.final import final_table
from leitai_ladder.seasons.settings import has_come, settings_of, state_of
from leitai_ladder.tables import (
    Row,
    boards,
    credentials,
    finalists,
    jobs,
    matches,
    pairings,
    runners,
    seasons,
)
from leitai_ladder.work.leases import fail
from leitai_ladder.work.queue import job_counts
from leitai_ladder.work.scheduling import PLAY, pair

_DAY = 86_400
_TROUBLE_JOBS, _TROUBLE_SECONDS = 5, 600
"""A season that has so many jobs set aside in so short a time is given no more for now."""
_EXPIRED_AT_ONCE = 500
_JOBS = Gauge("leitai_ladder_jobs", "Jobs in the queue, by state.", ["state"])


def reclaim_leases(ladder: Ladder) -> None:
    lapsed = jobs.select().filter_by(state="leased").where(jobs.c.due_at < ladder.now())
    with ladder.database.writing() as db:
        for job in db.execute(lapsed).all():
            fail(ladder, db, job, "Its lease lapsed: the runner died, or was cut off.")


def advance_seasons(ladder: Ladder, depth: int) -> int:
    """Keep `depth` matches waiting in each season, and end those that are over."""
    with ladder.database.reading() as db:
        live = db.scalars(sa.select(seasons.c.id).where(seasons.c.state != "closed")).all()
    scheduled = 0
    for season_id in live:
        with ladder.database.writing() as db:
            season, now = fetch(db, seasons, season_id, "season"), ladder.now()
            if season.state == "final":
                _end_final_if_played(db, season)
            elif season.state != "closed" and has_come(season, "closes_at", now):
                close(db, season.id)
            elif state_of(season, now) in ("open", "locked"):
                scheduled += _top_up(ladder, db, season, depth)
    return scheduled


def tidy(ladder: Ladder) -> None:
    now = ladder.now()
    with ladder.database.writing() as db:
        db.execute(credentials.delete().where(credentials.c.expires_at < now))
        db.execute(runners.delete().where(runners.c.seen_at < now - _DAY))
        every_season = db.execute(seasons.select()).all()
        for state, number in job_counts(db).items():
            _JOBS.labels(state).set(number)
    for season in every_season:
        if days := settings_of(season).keep_replays_days:
            _expire_replays(ladder, season.id, now - days * _DAY)


def _top_up(ladder: Ladder, db: sa.Connection, season: Row, depth: int) -> int:
    its_jobs = sa.select(jobs.c.id).filter_by(season_id=season.id, priority=PLAY)
    lately = jobs.c.due_at > ladder.now() - _TROUBLE_SECONDS
    if count(db, its_jobs.filter_by(state="set_aside").where(lately)) >= _TROUBLE_JOBS:
        return 0
    wanted = depth - count(db, its_jobs.filter_by(state="queued"))
    return pair(ladder, db, season, wanted) if wanted > 0 else 0


def _end_final_if_played(db: sa.Connection, season: Row) -> None:
    if season.final_played < season.final_matches:
        return
    # The ladder's last matches are not cut short.
    if count(db, jobs.select().filter_by(season_id=season.id).where(jobs.c.state != "set_aside")):
        return
    for row in final_table(db, season.id):
        db.execute(finalists.update().filter_by(entry_id=row.pop("entry_id")), row)
    close(db, season.id)


def _expire_replays(ladder: Ladder, season_id: int, before: float) -> None:
    with ladder.database.reading() as db:
        old = db.scalars(
            sa.select(pairings.c.id)
            .filter_by(season_id=season_id, replays="ready")
            .where(pairings.c.kind.in_(("trial", "ladder")), pairings.c.created_at < before)
            .limit(_EXPIRED_AT_ONCE)
        ).all()
        stored = db.execute(
            sa.select(matches.c.prefix, boards.c.players)
            .join_from(matches, pairings)
            .join(boards)
            .where(matches.c.pairing_id.in_(old), matches.c.state == "played")
        ).all()
    for prefix, seat_count in stored:
        MatchFiles(ladder.blobs, prefix).delete(seat_count)
    with ladder.database.writing() as db:
        for pairing_id in old:
            update(db, pairings, pairing_id, replays="expired")

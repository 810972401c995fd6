"""All that the ladder does unasked. It is safe even if two ladders do it at once."""

from collections.abc import Callable

import sqlalchemy as sa

from leitai_ladder.entries.builds import tidy_builds
from leitai_ladder.files import MatchFiles
from leitai_ladder.ladder import Ladder, count, fetch, update
from leitai_ladder.seasons.course import close, is_final_over
from leitai_ladder.seasons.settings import has_come, settings_of, state_of
from leitai_ladder.site.forms import tidy_forms
from leitai_ladder.tables import (
    Row,
    boards,
    credentials,
    jobs,
    matches,
    pairings,
    runners,
    seasons,
    voids,
)
from leitai_ladder.work.leases import EVERY_SEAT, fail
from leitai_ladder.work.scheduling import PLAY, can_pair, pair, suspend_final_matches
from leitai_ladder.work.voids import REMEMBERED_SECONDS

_DAY = 86_400
_EXPIRED_AT_ONCE = 500


def reclaim_leases(ladder: Ladder, is_fair: Callable[[], bool] = lambda: True) -> None:
    """`is_fair` is asked once the lock is held, since renewals may have waited for it too."""
    leased = jobs.select().filter_by(state="leased")
    # A lease that is half gone is overdue for renewal. Taking the lock shows who is to blame.
    overdue = leased.where(jobs.c.due_at < ladder.now() + ladder.lease_seconds / 2)
    with ladder.database.reading() as db:
        if not db.execute(overdue.limit(1)).first():
            return
    with ladder.database.writing(brief=True) as db:
        now = ladder.now()
        for job in db.execute(leased.where(jobs.c.due_at < now)).all() if is_fair() else ():
            fail(ladder, db, job, "Its lease lapsed: the runner died, or was cut off.", EVERY_SEAT)


def advance_seasons(ladder: Ladder, depth: int) -> int:
    """Keep `depth` matches waiting in each season, and end those that are over."""
    now = ladder.now()
    with ladder.database.reading() as db:
        live = db.execute(seasons.select().where(seasons.c.state != "closed")).all()
        over = [each.id for each in live if _is_over(db, each, now)]
        short = [
            each.id
            for each in live
            if each.id not in over and _wanted(db, each, depth, now) and can_pair(db, each, now)
        ]
    # Each is judged again under the lock.
    for season_id in over:
        with ladder.database.writing() as db:
            season = fetch(db, seasons, season_id, "season")
            suspend_final_matches(db)
            if _is_over(db, season, ladder.now()):
                close(db, season)
    scheduled = 0
    for season_id in short:
        with ladder.database.writing(brief=True) as db:
            season = fetch(db, seasons, season_id, "season")
            if wanted := _wanted(db, season, depth, ladder.now()):
                scheduled += pair(ladder, db, season, wanted)
    return scheduled


def tidy(ladder: Ladder) -> None:
    now = ladder.now()
    stale = {credentials: credentials.c.expires_at < now, runners: runners.c.seen_at < now - _DAY}
    stale[voids] = voids.c.created_at < now - REMEMBERED_SECONDS
    with ladder.database.reading() as db:
        untidy = [table for table in stale if count(db, table.select().where(stale[table]))]
        every_season = db.execute(seasons.select()).all()
    for table in untidy:
        with ladder.database.writing(brief=True) as db:
            db.execute(table.delete().where(stale[table]))
    tidy_builds(ladder)
    tidy_forms(ladder)
    for season in every_season:
        if days := settings_of(season).keep_replays_days:
            _expire_replays(ladder, season.id, now - days * _DAY)


def _wanted(db: sa.Connection, season: Row, depth: int, now: float) -> int:
    if season.frozen or state_of(season, now) not in ("open", "locked"):
        return 0
    waiting = sa.select(jobs.c.id).filter_by(season_id=season.id, priority=PLAY, state="queued")
    # A match that waits for another try must not keep the runners from all others.
    return max(0, depth - count(db, waiting.where((jobs.c.tries == 0) | (jobs.c.due_at <= now))))


def _is_over(db: sa.Connection, season: Row, now: float) -> bool:
    if season.state != "final":
        return season.state != "closed" and has_come(season, "closes_at", now)
    # The ladder's last matches are not cut short.
    going_on = jobs.select().filter_by(season_id=season.id)
    going_on = going_on.where(jobs.c.state.in_(("queued", "leased")))
    return is_final_over(db, season) and not count(db, going_on)


def _expire_replays(ladder: Ladder, season_id: int, before: float) -> None:
    with ladder.database.reading() as db:
        old = db.scalars(
            sa.select(pairings.c.id)
            .filter_by(season_id=season_id, replays="ready")
            .where(pairings.c.kind != "final", pairings.c.created_at < before)
            .limit(_EXPIRED_AT_ONCE)
        ).all()
        stored = db.execute(
            sa.select(matches.c.prefix, boards.c.players)
            .join_from(matches, pairings)
            .join(boards)
            .where(matches.c.pairing_id.in_(old), matches.c.prefix.is_not(None))
        ).all()
    if not old:
        return
    for prefix, seat_count in stored:
        MatchFiles(ladder.blobs, prefix).delete(seat_count)
    with ladder.database.writing() as db:
        for pairing_id in old:
            update(db, pairings, pairing_id, replays="expired")

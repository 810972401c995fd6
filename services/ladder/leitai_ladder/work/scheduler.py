"""The scheduler: reclaims lapsed leases, pairs matches, closes seasons and cleans up.

Only the leader among the replicas runs it. The standbys report how much work their runners want.
Every step is safe even if two replicas run it at once.
"""

import asyncio
import contextlib
import logging
import math
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from functools import partial
from typing import NoReturn

import sqlalchemy as sa

from leitai_core.errors import LeitaiError
from leitai_ladder.context import DAY_SECONDS, Ladder, count, fetch, update
from leitai_ladder.entries.builds import clean_up_builds
from leitai_ladder.files import MatchFiles, stored_match_files
from leitai_ladder.runners import Fleet
from leitai_ladder.seasons.lifecycle import close, is_final_over
from leitai_ladder.seasons.settings import date_has_passed, settings_of, state_of
from leitai_ladder.site.idempotency import clean_up_forms
from leitai_ladder.tables import Row, credentials, jobs, matches, pairings, runners, seasons, voids
from leitai_ladder.work import metrics
from leitai_ladder.work.enqueue import PLAY, can_pair, pair, suspend_final_matches
from leitai_ladder.work.human_jobs import drop_overdue
from leitai_ladder.work.leases import EVERY_SEAT, fail
from leitai_ladder.work.outage_detector import OutageDetector
from leitai_ladder.work.voids import VOID_RETENTION_SECONDS

_EXPIRY_BATCH = 500
_TICK_SECONDS = 0.5
_MEASURE_SECONDS = 2
_CLEAN_UP_SECONDS = 30
_MIN_TERM_SECONDS, _MAX_TERM_SECONDS = 3, 10
_log = logging.getLogger(__name__)


def reclaim_leases(ladder: Ladder, is_healthy: Callable[[], bool] = lambda: True) -> None:
    """Fail the jobs whose leases have lapsed, unless an outage may be to blame.

    `is_healthy` is called once the lock is held, since renewals may have waited for the lock too.
    """
    leased = jobs.select().filter_by(state="leased")
    # A lease that is half gone is overdue for renewal. Take the lock even then, since a long wait
    # for it shows that the delay is not the runner's.
    overdue = leased.where(jobs.c.due_at < ladder.now() + ladder.lease_seconds / 2)
    with ladder.database.reading() as db:
        if not db.execute(overdue.limit(1)).first():
            return
    with ladder.database.writing(brief=True) as db:
        now = ladder.now()
        for job in db.execute(leased.where(jobs.c.due_at < now)).all() if is_healthy() else ():
            fail(ladder, db, job, "Its lease lapsed: the runner died, or was cut off.", EVERY_SEAT)


def advance_seasons(ladder: Ladder, depth: int) -> int:
    """Keep `depth` matches queued in each season, and close those that are over.

    A season whose clock only some runners support gets their share of `depth`, so that its pairings
    do not go stale in the queue. Return the number of matches scheduled.
    """
    now = ladder.now()
    with ladder.database.reading() as db:
        live = db.execute(seasons.select().where(seasons.c.state != "closed")).all()
        over = [each.id for each in live if _is_over(db, each, now)]
        fleet = Fleet.load(db, now)
        depths = {each.id: max(1, math.ceil(depth * fleet.share_for(each))) for each in live}
        short = [
            each.id
            for each in live
            if each.id not in over
            and _shortfall(db, each, depths[each.id], now)
            and can_pair(db, each, now)
        ]
    # Check each season again under the lock.
    for season_id in over:
        with ladder.database.writing() as db:
            season = fetch(db, seasons, season_id)
            suspend_final_matches(db)
            if _is_over(db, season, ladder.now()):
                close(db, season)
    scheduled = 0
    for season_id in short:
        with ladder.database.writing(brief=True) as db:
            season = fetch(db, seasons, season_id)
            if wanted := _shortfall(db, season, depths[season_id], ladder.now()):
                scheduled += pair(ladder, db, season, wanted)
    return scheduled


def clean_up(ladder: Ladder) -> None:
    """Delete expired rows, unneeded builds and old replays."""
    now = ladder.now()
    stale = {
        credentials: credentials.c.expires_at < now,
        runners: runners.c.seen_at < now - DAY_SECONDS,
        voids: voids.c.created_at < now - VOID_RETENTION_SECONDS,
    }
    with ladder.database.reading() as db:
        with_stale_rows = [it for it in stale if count(db, it.select().where(stale[it]))]
        every_season = db.execute(seasons.select()).all()
    for table in with_stale_rows:
        with ladder.database.writing(brief=True) as db:
            db.execute(table.delete().where(stale[table]))
    clean_up_builds(ladder)
    clean_up_forms(ladder)
    for season in every_season:
        if days := settings_of(season).keep_replays_days:
            _expire_replays(ladder, season.id, now - days * DAY_SECONDS)


def _shortfall(db: sa.Connection, season: Row, depth: int, now: float) -> int:
    """Return how many more matches the season's queue needs to reach `depth`."""
    if season.frozen or state_of(season, now) not in ("open", "locked"):
        return 0
    waiting = sa.select(jobs.c.id).filter_by(season_id=season.id, priority=PLAY, state="queued")
    # Leave out matches that wait for a retry, or they would keep the runners idle.
    return max(0, depth - count(db, waiting.where((jobs.c.tries == 0) | (jobs.c.due_at <= now))))


def _is_over(db: sa.Connection, season: Row, now: float) -> bool:
    if season.state != "final":
        return season.state != "closed" and date_has_passed(season, "closes_at", now)
    # Let the last rated matches finish too.
    in_progress = jobs.select().filter_by(season_id=season.id)
    in_progress = in_progress.where(jobs.c.state.in_(("queued", "leased")))
    return is_final_over(db, season) and not count(db, in_progress)


def _expire_replays(ladder: Ladder, season_id: int, before: float) -> None:
    with ladder.database.reading() as db:
        old = db.scalars(
            sa.select(pairings.c.id)
            .filter_by(season_id=season_id, replays="ready")
            .where(pairings.c.kind != "final", pairings.c.created_at < before)
            .limit(_EXPIRY_BATCH)
        ).all()
        stored = stored_match_files(db, matches.c.pairing_id.in_(old))
    if not old:
        return
    for prefix, seat_count in stored:
        MatchFiles(ladder.blobs, prefix).delete(seat_count)
    with ladder.database.writing() as db:
        for pairing_id in old:
            update(db, pairings, pairing_id, replays="expired")


class Demand:
    """Counts how much work this replica's runners want, and wakes them on each tick."""

    def __init__(self) -> None:
        self._waiting = self._claimed = 0
        self._ticked = asyncio.Event()

    async def wait_for_tick(self) -> None:
        self._waiting += 1
        try:
            await self._ticked.wait()
        finally:
            self._waiting -= 1

    def note_claim(self) -> None:
        self._claimed += 1

    def take(self) -> int:
        """Return the number of waiting runners plus the claims since the last call."""
        wanted, self._claimed = self._waiting + self._claimed, 0
        return wanted

    def wake(self) -> None:
        self._ticked.set()
        self._ticked.clear()


class Scheduler:
    """Stands for election as the leader, and runs the scheduler's steps while it leads."""

    def __init__(self, ladder: Ladder, demand: Demand, threads: Executor) -> None:
        self._ladder = ladder
        self._demand = demand
        self._threads = threads
        self._term = min(max(ladder.lease_seconds / 3, _MIN_TERM_SECONDS), _MAX_TERM_SECONDS)
        self._election = ladder.database.election(self._term)
        self._leads_until = -math.inf
        self._outages: OutageDetector | None = None
        """Set only while this replica is the leader."""

    def is_leader(self) -> bool:
        """Return whether the term is still running. A stalled leader is replaced without notice."""
        return time.monotonic() < self._leads_until

    async def run(self) -> None:
        """Run until cancelled, and then resign as the leader."""
        metrics.IS_LEADER.set_function(self.is_leader)
        measure = partial(metrics.measure_queue, self._ladder)
        try:
            async with asyncio.TaskGroup() as group:
                group.create_task(self._tick_forever())
                group.create_task(_repeat("Cleaning up", self._clean_up, _CLEAN_UP_SECONDS))
                group.create_task(_repeat("Measuring the queue", measure, _MEASURE_SECONDS))
        finally:
            await asyncio.to_thread(self._election.resign)
            self._leads_until = -math.inf

    async def _tick_forever(self) -> NoReturn:
        loop, failures = asyncio.get_running_loop(), _FailureLog("The scheduler")
        while True:
            # Use the runners' threads, so that whatever delays their renewals delays this too.
            with failures.logged():
                await loop.run_in_executor(self._threads, self._tick, self._demand.take())
            self._demand.wake()
            await asyncio.sleep(_TICK_SECONDS)

    def _tick(self, wanted: int) -> None:
        ladder, asked_at = self._ladder, time.monotonic()
        try:
            others = self._election.campaign(wanted)
        except LeitaiError:
            self._stand_by()
            raise
        if others is None:
            return self._stand_by()
        self._leads_until = asked_at + self._term
        if self._outages is None:
            _log.info("this ladder is now the leader")
            self._outages = OutageDetector(ladder.lease_seconds, _TICK_SECONDS)
        self._outages.record_tick(others)
        try:
            reclaim_leases(ladder, self._outages.is_healthy)
            drop_overdue(ladder)
            advance_seasons(ladder, max(1, wanted + sum(others.values())))
        except LeitaiError:
            self._outages.record_failure()
            raise

    def _stand_by(self) -> None:
        if self._outages:
            _log.warning("this ladder is no longer the leader")
        self._outages, self._leads_until = None, -math.inf

    def _clean_up(self) -> None:
        if self.is_leader():
            clean_up(self._ladder)


async def _repeat(what: str, work: Callable[[], None], seconds: float) -> NoReturn:
    failures = _FailureLog(what)
    while True:
        with failures.logged():
            await asyncio.to_thread(work)
        await asyncio.sleep(seconds)


class _FailureLog:
    """Logs a repeated task's failure once, and not on every try, and then logs its recovery."""

    def __init__(self, what: str) -> None:
        self._what = what
        self._last: str | None = None

    @contextlib.contextmanager
    def logged(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            if str(error) != self._last:
                is_bug = not isinstance(error, LeitaiError)
                _log.error("%s failed: %s", self._what, error, exc_info=is_bug)
            self._last = str(error)
        else:
            if self._last is not None:
                _log.info("%s works again", self._what)
            self._last = None

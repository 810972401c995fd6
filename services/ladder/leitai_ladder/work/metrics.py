"""The ladder's Prometheus metrics. Every replica measures the same shared queue."""

import math

import sqlalchemy as sa
from prometheus_client import Counter, Gauge

from leitai_ladder.context import Ladder, count
from leitai_ladder.runners import NO_RUNNER, seasons_without_runner
from leitai_ladder.tables import jobs
from leitai_ladder.work.enqueue import CHALLENGE
from leitai_ladder.work.queue_admin import STATES, job_counts

_DONE = Counter("leitai_ladder_jobs_done", "Jobs whose result was stored, by kind.", ["kind"])
_FAULTS = Counter("leitai_ladder_job_faults", "Tries that failed, by what came next.", ["then"])
_JOBS = Gauge("leitai_ladder_jobs", "Jobs in the queue, by state.", ["state"])
_AGE = Gauge("leitai_ladder_queue_age_seconds", "How long the oldest job that is due has waited.")

DONE = {kind: _DONE.labels(kind) for kind in ("build", "admit", "match")}
FAULTS = {then: _FAULTS.labels(then) for then in ("queued", "set_aside")}
IS_LEADER = Gauge("leitai_ladder_clock_active", "1 if this ladder pairs matches, or else 0.")


def measure_queue(ladder: Ladder) -> None:
    # Report NaN on failure, or stale figures would outweigh those of the healthy replicas.
    counts, age = dict.fromkeys((*STATES, NO_RUNNER), math.nan), math.nan
    try:
        with ladder.database.reading() as db:
            # Runners scale on the age, and more of the same runners would not take these jobs.
            is_stalled = jobs.c.season_id.in_(seasons_without_runner(db, ladder.now()))
            stalled = count(db, jobs.select().filter_by(state="queued").where(is_stalled))
            counts |= job_counts(db) | {NO_RUNNER: stalled}
            counts["queued"] -= stalled
            # A challenge may wait for as long as there is rated work, and a person for their cap.
            oldest = sa.select(sa.func.min(jobs.c.due_at)).where(jobs.c.priority < CHALLENGE)
            due_at = db.scalar(oldest.filter_by(state="queued").where(~is_stalled))
        age = 0 if due_at is None else max(0, ladder.now() - due_at)
    finally:
        _AGE.set(age)
        for state, number in counts.items():
            _JOBS.labels(state).set(number)

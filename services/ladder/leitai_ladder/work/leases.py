"""Leases jobs to runners, renews the leases, and retries or sets aside the jobs that fail."""

import logging
import secrets
from collections.abc import Collection
from typing import Any

import sqlalchemy as sa

from leitai.v1 import work_pb2 as pb
from leitai.v1.referee_pb2 import MatchSpec
from leitai_core.errors import Blame, LeitaiError
from leitai_core.game.manifests import MAX_SEATS
from leitai_ladder import text
from leitai_ladder.context import Ladder, fetch, update
from leitai_ladder.runners import can_take, live_seasons
from leitai_ladder.seasons.settings import listed, settings_of, work_limits
from leitai_ladder.tables import (
    Row,
    boards,
    entries,
    jobs,
    matches,
    pairings,
    runners,
    seasons,
    seats,
    versions,
)
from leitai_ladder.work import human_jobs, metrics
from leitai_ladder.work.enqueue import CHALLENGE, HUMAN, INTAKE, PLAY
from leitai_ladder.work.results import HUMAN_NAME, human_seat_of
from leitai_ladder.work.voids import record_void

MAX_TRIES = 3
EVERY_SEAT = range(MAX_SEATS)
_RUNNER_REFRESH_SECONDS = 10
_log = logging.getLogger(__name__)


def claim(ladder: Ladder, request: pb.ClaimWorkRequest) -> pb.Work | None:
    name, now = text.line(request.runner, "The runner's name", 200), ladder.now()
    if request.metered_only and not request.metered:
        raise LeitaiError("BAD_CLAIM", "A runner that says metered_only must say metered too.")
    offer = {
        "runtimes": {each.name: list(each.contents) for each in request.runtimes},
        "metered": request.metered,
        "metered_only": request.metered_only,
    }
    # Idle runners poll constantly, so find an empty queue without taking the write lock.
    with ladder.database.reading() as db:
        fresh = sa.select(*runners.c[*offer]).filter_by(name=name)
        known = db.execute(fresh.where(runners.c.seen_at > now - _RUNNER_REFRESH_SECONDS)).first()
        if known and known._asdict() == offer and not _next_job(ladder, db, request):
            return None
    with ladder.database.writing(brief=True) as db:
        db.execute(runners.delete().filter_by(name=name))
        db.execute(runners.insert().values(name=name, seen_at=now, **offer))
        if (job := _next_job(ladder, db, request)) is None:
            return None
        lease, lapses_at = secrets.token_hex(16), ladder.now() + ladder.lease_seconds
        held = {"lease": lease, "runner": name, "leased_at": now, "due_at": lapses_at}
        update(db, jobs, job.id, state="leased", **held)
        if job.priority == HUMAN:
            human_jobs.note_lease(db, fetch(db, jobs, job.id), now)
        work = _describe(db, job)
    work.lease, work.lease_ms = lease, round(ladder.lease_seconds * 1000)
    return work


def renew(ladder: Ladder, lease: str) -> None:
    with ladder.database.writing(brief=True) as db:
        job, now = _require_lease(db, lease), ladder.now()
        update(db, jobs, job.id, due_at=now + ladder.lease_seconds)
        db.execute(runners.update().filter_by(name=job.runner).values(seen_at=now))
        if job.priority == HUMAN:
            human_jobs.note_lease(db, job, now)


def offer_seat(ladder: Ladder, request: pb.OfferSeatRequest) -> None:
    address = text.line(request.address, "The address", 300)
    ticket = text.line(request.ticket, "The ticket", 300)
    with ladder.database.writing(brief=True) as db:
        job = _require_lease(db, request.lease)
        update(db, jobs, job.id, seat_address=address, seat_ticket=ticket)


def hand_back(ladder: Ladder, db: sa.Connection, job: Row) -> None:
    """Queue a job again at no cost, unless a person may have begun to play it."""
    if job.seat_ticket:
        human_jobs.drop(db, job, "fault")
    else:
        update(db, jobs, job.id, state="queued", lease=None, due_at=ladder.now())


def leased_job(db: sa.Connection, lease: str) -> Row | None:
    return db.execute(jobs.select().filter_by(lease=lease)).first()


def fail(
    ladder: Ladder, db: sa.Connection, job: Row, fault: str, suspects: Collection[int]
) -> None:
    """Record a failed try, and queue the job again or set it aside. A person's game is dropped.

    Each retry waits longer, so that one short outage does not use them all. `suspects` are the
    seats whose bots could have caused the fault.
    """
    tries, fault = job.tries + 1, text.clipped(fault, 2000)
    if job.priority == HUMAN:
        _log.warning("job %d, a person's game, failed on %s: %r", job.id, job.runner, fault)
        human_jobs.drop(db, job, "fault")
        return
    state = "queued" if tries < MAX_TRIES else "set_aside"
    wait = ladder.lease_seconds / 6 * tries**2 if tries < MAX_TRIES else 0
    due_at = ladder.now() + wait
    update(db, jobs, job.id, state=state, lease=None, tries=tries, fault=fault, due_at=due_at)
    metrics.FAULTS[state].inc()
    _log.warning("try %d of job %d failed on %s: %r", tries, job.id, job.runner, fault)
    if suspects and job.priority == PLAY:
        record_void(db, job, suspects, ladder.now())


def _require_lease(db: sa.Connection, lease: str) -> Row:
    if (job := leased_job(db, lease)) is None:
        message = "The lease has lapsed, or its work was withdrawn. Stop that work."
        raise LeitaiError("LEASE_LOST", message, Blame.MISSING)
    return job


def _next_job(ladder: Ladder, db: sa.Connection, runner: pb.ClaimWorkRequest) -> Row | None:
    """Return a runner's next job: an upload's, a person's game, a rated match, or a challenge.

    Matches come from a random season, so that a long final does not hold up the others.
    """
    able = [each for each in live_seasons(db) if can_take(runner, each)]
    live = [each.id for each in able]
    due = jobs.select().filter_by(state="queued").where(jobs.c.due_at <= ladder.now())
    if held := human_jobs.held_slots(db, runner.runner):
        # Such a job would hold up the whole runner until the people had finished.
        due = due.where(~human_jobs.needs_more_than(runner.slots - held, able))
    intake = due.filter_by(priority=INTAKE).where(jobs.c.season_id.in_(live)).order_by("version_id")
    rated = due.filter_by(priority=PLAY).order_by(jobs.c.id)
    by_season = [rated.filter_by(season_id=each) for each in ladder.rng.sample(live, len(live))]
    unrated = due.filter_by(priority=CHALLENGE).where(jobs.c.season_id.in_(live)).order_by("id")

    def first(*queries: sa.Select[*tuple[object, ...]]) -> Row | None:
        firsts = (db.execute(query.limit(1)).first() for query in queries)
        return next((job for job in firsts if job), None)

    return (
        first(intake)
        or human_jobs.next_human_job(db, runner, able, due, ladder.now())
        or first(*by_season, unrated)
    )


def _describe(db: sa.Connection, job: Row) -> pb.Work:
    season = fetch(db, seasons, job.season_id)
    if job.kind == "match":
        match = fetch(db, matches, job.match_id)
        pairing = fetch(db, pairings, match.pairing_id)
        work = _new_work(season, **pairing.limits)
        work.spec.board_json = fetch(db, boards, pairing.board_id).json
        work.spec.seed, work.spec.fresh_bot_seeds = pairing.seed, True
        work.match.seats.extend(_players(db, match.id))
        return work
    work = _new_work(season, **work_limits(season))
    version, settings = fetch(db, versions, job.version_id), settings_of(season)
    if job.kind == "admit":
        work.admit.built_digest = version.built_digest
    else:
        work.build.source_digest = version.source_digest
        work.build.runtimes.extend(listed(settings.runtimes))
        work.build.seat_options.extend(listed(settings.seat_options))
    return work


def _new_work(season: Row, memory_mib: int, **limits: Any) -> pb.Work:
    spec = MatchSpec(game=season.game, release_digest=season.release_digest, **limits)
    return pb.Work(spec=spec, memory_mib=memory_mib)


def _players(db: sa.Connection, match_id: int) -> list[pb.Player]:
    seated = db.execute(
        sa.select(entries.c.name, versions.c.built_digest, versions.c.built_in)
        .join_from(seats, entries)
        .join(versions, versions.c.id == seats.c.version_id)
        .where(seats.c.match_id == match_id)
        .order_by(seats.c.seat)
    )
    players = [pb.Player(**row._asdict()) for row in seated]
    if (seat := human_seat_of(db, match_id)) is not None:
        # A signed replay cannot forget a name when its account is deleted.
        players.insert(seat, pb.Player(name=HUMAN_NAME, human=True))
    return players

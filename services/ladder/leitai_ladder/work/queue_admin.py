"""Admins' RPCs for the job queue: listing jobs, and retrying or dropping those set aside."""

import sqlalchemy as sa

from leitai.v1 import seasons_pb2 as pb
from leitai.v1.work_pb2 import Rejection
from leitai_core.errors import LeitaiError
from leitai_ladder import text
from leitai_ladder.context import Caller, Ladder, fetch, timestamp, update
from leitai_ladder.entries.states import reject, withdraw
from leitai_ladder.runners import live_runners, seasons_without_runner, shown_state
from leitai_ladder.seasons.details import runner_warning
from leitai_ladder.site.admin_log import record
from leitai_ladder.tables import Row, entries, jobs, runners, seasons, seats, versions
from leitai_ladder.work.enqueue import HUMAN
from leitai_ladder.work.results import HUMAN_NAME, human_seat_of

STATES = ("set_aside", "leased", "queued")
_MAX_LISTED = 200
_FIELDS = ("id", "season_id", "kind", "version_id", "match_id", "tries", "runner", "fault")
_DROPPED = Rejection(
    code="SET_ASIDE",
    message="The ladder failed three times to try it, and an admin has dropped it.",
    remedy="Upload it again, or ask the organiser.",
)


def job_counts(db: sa.Connection) -> dict[str, int]:
    counted = dict(db.execute(sa.select(jobs.c.state, sa.func.count()).group_by("state")).all())
    return {state: counted.get(state, 0) for state in STATES}


def get_queue(ladder: Ladder, caller: Caller, request: pb.GetQueueRequest) -> pb.GetQueueResponse:
    with ladder.database.reading() as db:
        shown: list[Row] = []
        for state in STATES:
            in_state = jobs.select().filter_by(state=state).order_by(jobs.c.priority, jobs.c.id)
            shown += db.execute(in_state.limit(_MAX_LISTED - len(shown)))
        now = ladder.now()
        stalled = seasons_without_runner(db, now)
        return pb.GetQueueResponse(
            jobs=[_describe(db, job, stalled) for job in shown],
            **job_counts(db),
            runners=[
                pb.RunnerStatus(
                    name=each.name,
                    seen_at=timestamp(each.seen_at),
                    metered=each.metered,
                    metered_only=each.metered_only,
                )
                for each in db.execute(live_runners(now).order_by(runners.c.name))
            ],
            runner_warnings=[runner_warning(db, fetch(db, seasons, it), now) for it in stalled],
        )


def resolve_job(ladder: Ladder, caller: Caller, request: pb.ResolveJobRequest) -> None:
    action = text.one_of(request.action, "The action", ("retry", "drop"))
    with ladder.database.writing() as db:
        job = fetch(db, jobs, request.job_id)
        if job.state != "set_aside":
            message = f"Job {job.id} is {job.state}, and not set aside. It needs nothing from you."
            raise LeitaiError("NOT_SET_ASIDE", message)
        season_set_aside = jobs.select().filter_by(state="set_aside", season_id=job.season_id)
        for each in db.execute(season_set_aside).all() if request.whole_season else [job]:
            if action == "retry":
                update(db, jobs, each.id, state="queued", tries=0, due_at=ladder.now())
                continue
            withdraw(db, each)
            if each.version_id:
                reject(db, each.version_id, _DROPPED)
        every_job = f"every set-aside job of season {job.season_id}"
        which = every_job if request.whole_season else f"job {job.id}"
        record(ladder, db, caller, f"Chose to {action} {which}.")


def _describe(db: sa.Connection, job: Row, stalled: list[int]) -> pb.Job:
    names = sa.select(entries.c.name, versions.c.number).join_from(versions, entries)
    if job.match_id:
        names = names.join(seats, seats.c.version_id == versions.c.id).order_by(seats.c.seat)
        names = names.where(seats.c.match_id == job.match_id)
    else:
        names = names.where(versions.c.id == job.version_id)
    players = [f"{name} v{number}" for name, number in db.execute(names)]
    if job.priority == HUMAN:
        players.insert(human_seat_of(db, job.match_id) or 0, HUMAN_NAME)
    return pb.Job(
        subject=", ".join(players),
        state=shown_state(job, stalled),
        created_at=timestamp(job.created_at),
        **{name: getattr(job, name) for name in _FIELDS},
    )

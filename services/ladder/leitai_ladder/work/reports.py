"""Applies a runner's report of a build, an admission or a match, at most once for each lease."""

import gzip
import logging
import zlib
from collections.abc import Callable, Mapping

import msgspec
import sqlalchemy as sa

from leitai.v1 import work_pb2 as pb
from leitai_common.rpc.logs import about_match
from leitai_core.match.forfeits import CAUSES
from leitai_core.rating.repeats import game_digest
from leitai_ladder import text
from leitai_ladder.context import Ladder, fetch, update
from leitai_ladder.entries.quotas import storage_rejection
from leitai_ladder.entries.states import activate, reject
from leitai_ladder.files import MatchFiles, put_archive
from leitai_ladder.seasons.settings import cartridge_of, is_metered
from leitai_ladder.tables import Row, entries, jobs, matches, pairings, seasons, seats, versions
from leitai_ladder.work import human_jobs, metrics
from leitai_ladder.work.enqueue import queue_intake, schedule_trial
from leitai_ladder.work.leases import fail, hand_back, leased_job
from leitai_ladder.work.results import Result, by_seat, human_seat_of, store_result
from leitai_ladder.work.voids import seconds_held

_Files = Mapping[str, bytes]
_Effect = Callable[[sa.Connection], Result | None]
_MAX_LOG_LENGTH = 100_000
_log = logging.getLogger(__name__)


def deliver(ladder: Ladder, report: pb.Report, files: _Files) -> bool:
    """Apply a report, and return whether its lease was still held."""
    with ladder.database.reading() as db:
        if (job := leased_job(db, report.lease)) is None:
            return False
    outcome, effect = report.WhichOneof("outcome"), None
    if outcome not in ("fault", "handed_back"):
        # Files are stored before the lock is taken, and before any row names them.
        prepare = {"build": _prepare_build, "admit": _prepare_admission, "match": _prepare_match}
        try:
            effect = prepare[job.kind](ladder, job, report, files)
        except _BadReportError as error:
            fault = f"The runner's report is unusable: {error}"
            report = pb.Report(lease=report.lease, fault=fault)

    result = None
    with ladder.database.writing(brief=True) as db:
        if (job := leased_job(db, report.lease)) is None:
            return False
        if effect:
            db.execute(jobs.delete().filter_by(id=job.id))
            result = effect(db)
        elif outcome == "handed_back":
            hand_back(ladder, db, job)
        else:
            fail(ladder, db, job, report.fault, report.suspect_seats)
    if effect:
        metrics.DONE[job.kind].inc()
    if result:
        with about_match(result.match_id):
            _log.info("stored match %d from %s", job.match_id, job.runner)
    return True


class _BadReportError(Exception):
    """A report does not hold what its job asked for. This counts as the platform's fault."""


def _prepare_build(ladder: Ladder, job: Row, report: pb.Report, files: _Files) -> _Effect:
    if not (report.HasField("rejection") or "built" in files):
        raise _BadReportError("it has no built archive.")
    built = files.get("built", b"")
    with ladder.database.reading() as db:
        version = fetch(db, versions, job.version_id)
        is_first = version.state == "uploaded"
        if is_first and built:
            season = fetch(db, seasons, job.season_id)
            team_id = fetch(db, entries, version.entry_id).team_id
            if full := storage_rejection(db, season, team_id, len(built)):
                report = pb.Report(rejection=full)
    digest = None if report.HasField("rejection") else put_archive(ladder.blobs, built)
    stored = {"built_digest": digest, "built_bytes": len(built)}

    def first_build(db: sa.Connection) -> None:
        if _record_outcome(db, job, report, files):
            update(db, versions, version.id, state="built", **stored)
            queue_intake(db, job.season_id, "admit", version.id, ladder.now())

    def rebuild(db: sa.Connection) -> None:
        if digest:
            update(db, versions, version.id, **stored)
        else:
            warning = f"It could not be built again, so it cannot play. {report.rejection.message}"
            _append_to_log(db, version.id, b"", warning)
            update(db, versions, version.id, picked=False, code=report.rejection.code)

    return first_build if is_first else rebuild


def _prepare_admission(ladder: Ladder, job: Row, report: pb.Report, files: _Files) -> _Effect:
    def effect(db: sa.Connection) -> None:
        if _record_outcome(db, job, report, files):
            update(db, versions, job.version_id, state="admitted")
            schedule_trial(ladder, db, job.season_id, fetch(db, versions, job.version_id))

    return effect


def _record_outcome(db: sa.Connection, job: Row, report: pb.Report, files: _Files) -> bool:
    """Store a report's log, warnings and any rejection, and return whether the version passed."""
    _append_to_log(db, job.version_id, files.get("log", b""), *report.warnings)
    if report.HasField("rejection"):
        reject(db, job.version_id, report.rejection)
    return not report.HasField("rejection")


def _prepare_match(ladder: Ladder, job: Row, report: pb.Report, files: _Files) -> _Effect:
    with ladder.database.reading() as db:
        players = by_seat(db, job.match_id, seats.c.version_id)
        human_seat = human_seat_of(db, job.match_id)
        has_chance = cartridge_of(fetch(db, seasons, job.season_id).cartridge_json).chance
    is_complete = "result" not in files
    try:
        replay = gzip.decompress(files["replay" if is_complete else "result"])
        fields = msgspec.json.decode(replay, type=dict[str, msgspec.Raw])
        needed = {name: fields[name] for name in Result.__struct_fields__ if name in fields}
        result = msgspec.json.decode(msgspec.json.encode(needed), type=Result)
        _require_same_match(ladder, job, result, len(players) + (human_seat is not None))
        can_repeat = is_complete and human_seat is None
        digest = game_digest(replay, players, has_chance=has_chance) if can_repeat else None
    except (LookupError, OSError, EOFError, zlib.error, msgspec.DecodeError) as error:
        raise _BadReportError(f"it has no whole replay ({error!r}).") from None
    if human_seat is not None and result.seats[human_seat].forfeit == "never_joined":
        return lambda db: human_jobs.drop(db, job, "never_joined")
    # Each try has its own files, so that a late report cannot overwrite the accepted ones.
    folder = f"matches/{job.match_id // 1000}"
    prefix = f"{folder}/{job.match_id}-{job.lease[:8]}" if is_complete else None
    logs = [files.get(f"seat-{seat}.log", b"") for seat in range(len(result.seats))]
    if prefix:
        MatchFiles(ladder.blobs, prefix).store(fields, logs)

    def effect(db: sa.Connection) -> Result:
        store_result(db, job.match_id, result, ladder.now(), prefix=prefix, digest=digest)
        update(db, matches, job.match_id, seconds=seconds_held(job, ladder.now()))
        if job.version_id:
            _judge_trial(db, job, result, logs[0])
        return result

    return effect


def _require_same_match(ladder: Ladder, job: Row, result: Result, seat_count: int) -> None:
    with ladder.database.reading() as db:
        seed = fetch(db, pairings, fetch(db, matches, job.match_id).pairing_id).seed
        engine_digest = fetch(db, seasons, job.season_id).engine_digest
    sizes = {len(result.seats), len(result.ranks), len(result.scores)}
    if (result.seed, result.engine_digest, sizes) != (seed, engine_digest, {seat_count}):
        raise _BadReportError("its replay is of another match.")
    if result.forks:
        raise _BadReportError("its replay is a fork, which these bots did not play from the start.")


def _judge_trial(db: sa.Connection, job: Row, result: Result, log: bytes) -> None:
    version_id, seat = job.version_id, result.seats[0]
    if seat.forfeit:
        flag = "--metered" if is_metered(fetch(db, seasons, job.season_id)) else "--sandbox"
        _append_to_log(db, version_id, log)
        rejection = pb.Rejection(
            code="TRIAL_FORFEITED",
            message=f"It forfeited its trial match: {CAUSES.get(seat.forfeit, seat.forfeit)}.",
            remedy=f"Read its log, and play a whole match at home with `leitai play {flag}`.",
        )
        reject(db, version_id, rejection)
        return
    if seat.strikes:
        warning = f"Strikes in its trial match: {seat.strikes}. See the replay."
        _append_to_log(db, version_id, b"", warning)
    activate(db, fetch(db, versions, version_id))


def _append_to_log(db: sa.Connection, version_id: int, log: bytes, *warnings: str) -> None:
    version = fetch(db, versions, version_id)
    whole_log = version.log + text.clipped(log.decode(errors="replace"), _MAX_LOG_LENGTH)
    all_warnings = version.warnings + [text.clipped(each, 1000) for each in warnings]
    update(db, versions, version_id, log=whole_log, warnings=all_warnings)

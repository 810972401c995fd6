"""Each fault strikes while matches are held in mid-play, and then sees what became of those."""

import contextlib
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from leitai_ladder.tables import jobs, matches, pairings
from tests.faults.fleet import LEASE_SECONDS, start, until

PATIENT = {"turn_ms": 60_000, "startup_ms": 120_000}
_REPORT_TRIES = 5


def kill_the_active_ladder(fleet):
    active, standby = _ladders(fleet)
    with _held(fleet, *fleet.runners) as held:
        active.kill()
        until(lambda: _is_leader(standby))
    _count_as_they_were(fleet, held)
    _pairing_goes_on(fleet)
    start(active)


def freeze_the_active_ladder(fleet):
    active, standby = _ladders(fleet)
    with _held(fleet, *fleet.runners) as held:
        active.process.send_signal(signal.SIGSTOP)
        until(lambda: _is_leader(standby))
        active.process.send_signal(signal.SIGCONT)
        assert not _is_leader(active)
    _count_as_they_were(fleet, held)


def drain_the_active_ladder(fleet):
    active, standby = _ladders(fleet)
    with _held(fleet, *fleet.runners) as held:
        active.process.terminate()
        assert active.process.wait() == 0
        until(lambda: _is_leader(standby))
    start(active)
    _count_as_they_were(fleet, held)


def restart_the_ladders(fleet):
    with _held(fleet, *fleet.runners) as held:
        for each in fleet.ladders:
            each.kill()
    _until_results_wait(fleet)
    start(*fleet.ladders)
    _count_as_they_were(fleet, held)


def kill_a_host(fleet):
    def failovers():
        return sum(it.measure("leitai_referee_host_failovers_total") for it in fleet.referees)

    before = failovers()
    with _held(fleet, *fleet.runners) as held:
        host = max(fleet.hosts, key=lambda each: each.measure("leitai_host_streams"))
        host.kill()
    _count_as_they_were(fleet, held)
    assert failovers() > before
    start(host)


def restart_the_registries(fleet):
    with _held(fleet, *fleet.runners) as held:
        for each in fleet.registries:
            each.kill()
    _count_as_they_were(fleet, held)
    start(*fleet.registries)


def restart_postgresql(fleet):
    with contextlib.ExitStack() as outage:
        with _held(fleet, *fleet.runners) as held:
            outage.enter_context(fleet.postgres.outage())
        until(lambda: not any(map(_is_leader, fleet.ladders)))
        _until_results_wait(fleet)
        assert fleet.http.get(f"http://{fleet.web.address}/seasons/1").status_code == 503
        # Every lease runs out, with its result waiting.
        time.sleep(LEASE_SECONDS)
    _count_as_they_were(fleet, held)


def take_s3_away(fleet):
    def failures():
        name, code = "leitai_storage_failures_total", "BUCKET_UNREACHABLE"
        return sum(each.measure(name, code=code) for each in fleet.ladders)

    with contextlib.ExitStack() as outage:
        with _held(fleet, *fleet.runners) as held:
            outage.enter_context(fleet.s3.outage())
        until(lambda: failures() > (_REPORT_TRIES + 1) * len(held))
        assert all(_job(fleet, each) for each in held)
    _count_as_they_were(fleet, held)


def partition_a_runner(fleet):
    """Until the other has played its match. What it then has to say comes too late."""
    runner = fleet.runners[0]
    with _held(fleet, runner) as [job], _silent(runner.to_all):
        counted = _played(fleet, job)
    until(lambda: runner.measure("leitai_runner_jobs_total", outcome="lost"))
    assert not _is_of_try(counted, job)
    assert _played(fleet, job) == counted


def partition_a_runner_from_its_referee(fleet):
    """Its lease holds, and it comes back to a match that its bots then forfeit."""
    runner = fleet.runners[1]
    hasty = matches.select().join(pairings).where(pairings.c.limits["strikes"].as_integer() == 1)
    strikes = fleet.call("GetSeason", season_id=1).season.settings.strikes
    fleet.set_season(turn_ms=6000, strikes=1)
    job = None
    while job is None:
        with _held(fleet, runner) as [held]:
            if fleet.rows(hasty.where(matches.c.id == held.match_id)):
                job = held
                fleet.set_season(**PATIENT, strikes=strikes)
                with _silent(runner.to_referee):
                    # Past the deadline. The ruling waits to hear whether the bots had the CPU.
                    time.sleep(6)
                    assert _job(fleet, job).lease == job.lease
                until(lambda: runner.referee.measure("leitai_referee_forfeits_total"))
    assert not _is_of_try(_played(fleet, job), job)


def kill_a_runner_and_the_other_ones_referee(fleet):
    victims = fleet.runners[0], fleet.runners[1].referee
    with _held(fleet, *fleet.runners) as held:
        for each in victims:
            each.kill()
    start(*victims)
    assert not any(_is_of_try(_played(fleet, job), job) for job in held)


@contextlib.contextmanager
def _held(fleet, *runners):
    """Gives each runner's job, whose match has had some ticks and can have no more for now."""
    try:
        with ThreadPoolExecutor() as pool:
            held = list(pool.map(partial(_hold, fleet), runners))
        yield held
    finally:
        for runner in runners:
            runner.seats.is_silent = False


def _hold(fleet, runner):
    def look():
        names = ("matches_total", "matches_running")
        return [runner.referee.measure(f"leitai_referee_{name}") for name in names]

    def is_caught():
        over, _ = look()
        ticks = runner.referee.measure("leitai_referee_ticks_total")
        until(lambda: runner.referee.measure("leitai_referee_ticks_total") > ticks)
        runner.seats.is_silent = True
        # The last actions may have been on their way.
        time.sleep(0.3)
        leased = fleet.rows(jobs.select().filter_by(state="leased", runner=runner.name))
        runner.seats.is_silent = look() == [over, 1] and len(leased) == 1
        return runner.seats.is_silent and leased[0]

    return until(is_caught)


@contextlib.contextmanager
def _silent(relays):
    for each in relays:
        each.is_silent = True
    yield
    for each in relays:
        each.is_silent = False


def _count_as_they_were(fleet, held):
    """None was played again, so neither its lease nor its result was lost."""
    for job in held:
        assert _is_of_try(_played(fleet, job), job)


def _until_results_wait(fleet):
    until(lambda: not any(each.measure("leitai_runner_busy_cores") for each in fleet.runners))


def _pairing_goes_on(fleet):
    newest = max(each.id for each in fleet.rows(matches.select()))
    until(lambda: fleet.rows(matches.select().where(matches.c.id > newest)))


def _played(fleet, job):
    def stored():
        assert not fleet.rows(jobs.select().filter_by(state="set_aside")), "an admin is needed"
        return fleet.rows(matches.select().filter_by(id=job.match_id, state="played"))

    return until(stored)[0]


def _is_of_try(match, job):
    return match.prefix.endswith(job.lease[:8])


def _job(fleet, job):
    return next(iter(fleet.rows(jobs.select().filter_by(id=job.id))), None)


def _ladders(fleet):
    """The leader, and the standby."""
    until(lambda: sum(map(_is_leader, fleet.ladders)) == 1)
    return sorted(fleet.ladders, key=_is_leader, reverse=True)


def _is_leader(ladder):
    return ladder.measure("leitai_ladder_clock_active")

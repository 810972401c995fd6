"""Several ladders on one database, of which one is the leader."""

import asyncio
import contextlib
import dataclasses
import math
from unittest import mock

import pytest
from prometheus_client import REGISTRY

from leitai.v1.work_pb2 import ClaimWorkRequest
from leitai_common.rpc.client import Peer
from leitai_core.errors import LeitaiError
from leitai_ladder.service import serve_ladder
from leitai_ladder.tables import entries, jobs
from leitai_ladder.work import metrics, scheduler
from leitai_ladder.work.outage_detector import OutageDetector
from tests.support.clock import ManualClock
from tests.support.command import wait_until
from tests.support.ladder import TOKEN, Arena, open_ladder


@contextlib.asynccontextmanager
async def replica(arena, storage):
    """With a scheduler, and connections, of its own."""
    with contextlib.closing(storage.connect("ladder")) as database:
        served = Arena()
        served.ladder = dataclasses.replace(arena.ladder, database=database)
        async with (
            serve_ladder(served.ladder, bind="127.0.0.1", port=0, token=TOKEN) as address,
            Peer("ladder", address, TOKEN) as served.peer,
        ):
            yield served


async def claim(ladder, runner):
    request = ClaimWorkRequest(runner=runner)
    while not (response := await ladder.work("ClaimWork", request)).HasField("work"):
        pass
    return response.work


async def test_one_ladder_pairs_for_the_runners_of_all_until_it_stops(hosted_storage, monkeypatch):
    ticks, advance, may_pair = [], scheduler.advance_seasons, False

    def noting(ladder, depth):
        ticks.append((ladder, depth))
        return may_pair and advance(ladder, depth)

    monkeypatch.setattr(scheduler, "advance_seasons", noting)
    async with open_ladder(hosted_storage) as arena, contextlib.AsyncExitStack() as first:
        active = await first.enter_async_context(replica(arena, hosted_storage))
        await asyncio.to_thread(wait_until, lambda: ticks)
        async with replica(arena, hosted_storage) as standby:
            asked = [active] * 2 + [standby] * 5
            claims = asyncio.gather(*(claim(it, f"runner {n}") for n, it in enumerate(asked)))
            await asyncio.to_thread(wait_until, lambda: (active.ladder, 7) in ticks)
            may_pair = True
            assert len({work.lease for work in await claims}) == 7
            assert all(ladder is active.ladder for ladder, _ in ticks)
            await first.aclose()
            await asyncio.to_thread(wait_until, lambda: ticks[-1][0] is standby.ladder)


def test_a_leader_that_falls_silent_is_deposed_and_finds_that_out(hosted_storage):
    with contextlib.closing(hosted_storage.connect("ladder")) as database:
        frozen, other = database.election(2), database.election(600)
        assert frozen.campaign(0) == {}
        wait_until(lambda: other.campaign(0) is not None)
        assert frozen.campaign(3) is None
        wait_until(lambda: list(other.campaign(0).values()) == [3])
        other.resign()
        wait_until(lambda: frozen.campaign(0) is not None)
        assert other.campaign(0) is None
        frozen.resign()


def test_a_frozen_writer_does_not_hold_up_the_others(hosted_storage, monkeypatch):
    monkeypatch.setattr("leitai_common.storage.postgres._BRIEF_PAUSE_MS", 200)
    frozen, other = (hosted_storage.connect("ladder") for _ in range(2))

    def freeze_while_writing():
        with frozen.writing(brief=True), other.writing():
            pass

    with (
        contextlib.closing(frozen),
        contextlib.closing(other),
        pytest.raises(LeitaiError, match="DATABASE_UNREACHABLE"),
    ):
        freeze_while_writing()


async def test_a_scheduler_with_nothing_to_do_takes_no_lock(small_arena):
    arena, database = small_arena, small_arena.ladder.database

    async def writes(depth):
        with mock.patch.object(database, "writing", wraps=database.writing) as writing:
            await arena.tick(depth)
            await asyncio.to_thread(scheduler.clean_up, arena.ladder)
        return writing.call_count

    await arena.set_season(keep_replays_days=1)
    assert await writes(depth=2) == 1
    await arena.claim()
    assert await writes(depth=1) == 0
    with database.writing() as db:
        db.execute(entries.update().values(version_games=1000, paired_at=arena.ladder.now()))
    assert await writes(depth=50) == 0, "all are resting"


async def test_no_lease_lapses_while_that_would_be_unfair(small_arena):
    arena = small_arena
    await arena.tick()
    await arena.claim()
    arena.seconds_ahead = 31
    for is_fair, leased in ((False, 1), (True, 0)):
        scheduler.reclaim_leases(arena.ladder, lambda is_fair=is_fair: is_fair)
        assert (await arena.call("GetQueue", arena.admin)).leased == leased


@pytest.mark.parametrize("outage", ["held up", "database failed", "standby fell silent"])
def test_runners_get_a_whole_lease_after_a_takeover_and_after_any_outage(outage):
    time, standbys = ManualClock(), [1, 2]
    detector = OutageDetector(30, 0.5, time.now)

    def is_sound_after(seconds):
        for _ in range(seconds):
            time.advance(1)
            detector.record_tick(standbys)
        return detector.is_healthy()

    assert [is_sound_after(30), is_sound_after(1)] == [False, True]
    if outage == "held up":
        time.advance(9)
        assert not detector.is_healthy()
        detector.record_tick(standbys)
    elif outage == "database failed":
        detector.record_failure()
    else:
        standbys.pop()
        assert [is_sound_after(8), is_sound_after(1)] == [True, False]
    assert [is_sound_after(30), is_sound_after(1)] == [False, True]


async def test_the_queues_age_is_that_of_the_oldest_job_that_is_due(small_arena):
    arena = small_arena

    def measured():
        metrics.measure_queue(arena.ladder)
        return REGISTRY.get_sample_value("leitai_ladder_queue_age_seconds")

    assert measured() == 0
    await arena.tick()
    arena.seconds_ahead = 8
    await arena.tick(depth=4)
    assert measured() == pytest.approx(8)
    assert REGISTRY.get_sample_value("leitai_ladder_jobs", {"state": "queued"}) == 4
    for work in [await arena.claim() for _ in range(4)]:
        await arena.report(work, fault="It waits before its next try.")
    assert measured() == 0

    with arena.ladder.database.writing() as db:
        jobs.drop(db)
    with pytest.raises(Exception, match="no such table"):
        measured()
    assert math.isnan(REGISTRY.get_sample_value("leitai_ladder_queue_age_seconds"))

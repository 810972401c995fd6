"""Metered seasons, and runners that support only one clock."""

import asyncio
import io
import zipfile

import pytest
from prometheus_client import REGISTRY

from leitai.v1.work_pb2 import ClaimWorkRequest
from leitai_core.errors import LeitaiError
from leitai_ladder.bootstrap import open_first_seasons
from leitai_ladder.tables import admin_log
from leitai_ladder.work import metrics
from tests.services.web.visiting import duels_only


async def add_metered_season(arena):
    await arena.call("CreateSeason", arena.admin, game="ants", settings={"metered": True})


async def status(arena, version):
    return await arena.call("GetVersion", arena.admin, version_id=version.id)


async def test_every_kind_of_work_is_metered(small_arena):
    arena = small_arena
    assert (await arena.call("GetSeason", season_id=1)).season.settings.HasField("metered")
    assert (await arena.set_season(metered=True)).settings.metered

    async def do_one():
        work = await arena.claim_as("metered-only")
        assert work.spec.metered
        await arena.finish(work)
        return work.WhichOneof("task")

    version = await arena.submit(arena.admin)
    assert [await do_one() for _ in range(3)] == ["build", "admit", "match"]
    boards = (await arena.call("GetSeason", season_id=1)).boards
    duel = next(each.id for each in boards if each.players == 2)
    asked = {"entry_id": version.entry_id, "opponent_id": 1, "board_id": duel}
    for _ in (await arena.call("Challenge", arena.admin, **asked)).matches:
        await do_one()
    for _ in range(await arena.tick()):
        await do_one()
    for state in ("locked", "final"):
        await arena.call("MoveSeason", arena.admin, season_id=1, state=state, with_anchors=True)
    await do_one()
    played = (await arena.call("ListMatches", season_id=1)).matches
    assert {(it.kind, it.metered) for it in played} == {("ladder", True), ("final", True)}


async def test_settings_that_conflict_with_the_clock_are_refused(small_arena):
    arena = small_arena
    await arena.set_season(runtimes="default", memory_mib=8192, realtime=True)
    for settings, cause in [
        ({}, "metered and realtime cannot both be on"),
        ({"realtime": False}, "memory_mib is 8,192. With metered, it may be 4,096 at most"),
        ({"realtime": False, "runtimes": "default"}, "runtimes would do nothing"),
    ]:
        with pytest.raises(LeitaiError, match=f"{cause}.*BAD_SETTING"):
            await arena.set_season(metered=True, **settings)
    season = await arena.set_season(metered=True, realtime=False, memory_mib=4096)
    assert season.settings.runtimes == ""
    with pytest.raises(LeitaiError, match="cannot both be on"):
        await arena.set_season(realtime=True)


async def test_the_clock_changes_only_until_a_team_uploads(small_arena):
    arena = small_arena
    await arena.set_season(realtime=True)
    await arena.tick(depth=4)
    await arena.finish(await arena.claim())
    running = await arena.claim()
    await arena.set_season(metered=True, realtime=False)
    assert not await arena.finish(running)
    assert await arena.claim() is None
    [earlier] = (await arena.call("ListMatches", season_id=1)).matches
    assert not earlier.metered

    await arena.submit(arena.admin)
    with pytest.raises(LeitaiError, match="metered cannot change now: teams have uploaded"):
        await arena.set_season(metered=False)
    await arena.set_season(metered=True, turn_ms=50)
    assert (await arena.claim()).spec.metered


async def test_a_runner_is_given_only_what_it_can_do_and_the_rest_blocks_nothing(arena):
    await add_metered_season(arena)
    on_the_wall = await arena.submit(arena.admin)
    metered = await arena.submit(arena.admin, season_id=2)
    await arena.finish(work := await arena.claim_as("metered-only"))
    assert work.spec.metered
    assert (await status(arena, on_the_wall)).job_state == "no_runner"
    waiting = await status(arena, metered)
    assert (waiting.job_state, waiting.jobs_ahead) == ("queued", 0)
    queue = await arena.call("GetQueue", arena.admin)
    assert [(it.state, it.tries) for it in queue.jobs] == [("no_runner", 0), ("queued", 0)]
    assert "`leitai admin season create ants metered=true`" in queue.runner_warnings[0]

    assert not (await arena.claim_as("wall-only")).spec.metered
    assert await arena.claim_as("wall-only") is None
    assert not (await arena.call("GetQueue", arena.admin)).runner_warnings
    arena.seconds_ahead += 61
    assert await arena.claim_as("wall-only") is None
    assert (await status(arena, metered)).job_state == "no_runner"
    assert "Upgrade" in (await arena.call("GetSeason", season_id=2)).season.runner_warning
    # It has only just been heard from, and its new offer must still be noted.
    assert (await arena.claim_as("full", "wall-only")).spec.metered
    with pytest.raises(LeitaiError, match="BAD_CLAIM"):
        await arena.work("ClaimWork", ClaimWorkRequest(runner="odd", metered_only=True))


async def test_a_metered_only_runner_leaves_the_runtimes_as_they_were(small_arena):
    arena = small_arena
    await add_metered_season(arena)
    await arena.claim_as("full")
    arena.seconds_ahead += 1
    await arena.claim_as("metered-only")
    listed = [(await arena.call("GetSeason", season_id=n)).runtimes for n in (1, 2)]
    assert [[it.name for it in each] for each in listed] == [["default"], []]


async def test_a_season_is_paired_for_the_runners_that_can_play_it(small_arena):
    arena = small_arena
    await add_metered_season(arena)
    for season_id in (1, 2):
        await duels_only(arena, season_id)

    async def queued():
        await arena.tick(depth=8)
        jobs = (await arena.call("GetQueue", arena.admin)).jobs
        return [sum(job.season_id == n for job in jobs) for n in (1, 2)]

    await arena.claim_as("metered-only")
    assert await queued() == [2, 8]
    await arena.claim_as("wall-only")
    assert await queued() == [6, 8], "one is leased, and half the depth waits, rounded up"


async def test_jobs_that_no_runner_can_take_do_not_age_the_queue(small_arena):
    arena = small_arena
    await arena.tick()
    arena.seconds_ahead += 900
    await arena.claim_as("metered-only")
    await asyncio.to_thread(metrics.measure_queue, arena.ladder)
    value = REGISTRY.get_sample_value
    assert [value("leitai_ladder_jobs", {"state": it}) for it in ("queued", "no_runner")] == [0, 2]
    assert value("leitai_ladder_queue_age_seconds") == 0


async def test_a_forfeited_trial_is_to_be_played_at_home_on_the_same_clock(small_arena):
    arena = small_arena
    await arena.set_season(metered=True)
    version = await arena.submit(arena.admin)
    for _ in range(3):
        await arena.finish(await arena.claim(), forfeit="strikes")
    assert "`leitai play --metered`" in (await status(arena, version)).version.remedy


async def test_a_lone_module_is_zipped_under_its_name(small_arena):
    arena, module = small_arena, b"\0asm\1\0\0\0"
    for sent, kept in {
        "C:\\out\\my-bot.v2.WASM": "my-bot.v2.wasm",
        "-a b.wasm": "bot.wasm",
    }.items():
        made = await arena.call("Submit", arena.admin, season_id=1, file_name=sent, data=module)
        source = await arena.download(arena.admin, "source", made.version.id)
        with zipfile.ZipFile(io.BytesIO(source)) as archive:
            assert {name: archive.read(name) for name in archive.namelist()} == {kept: module}


async def test_the_first_seasons_can_be_metered(small_arena):
    arena = small_arena
    await arena.call("DeleteSeason", arena.admin, season_id=1)

    def start_afresh():
        with arena.ladder.database.writing() as db:
            db.execute(admin_log.delete())
        open_first_seasons(arena.ladder, metered=True)

    await asyncio.to_thread(start_afresh)
    assert [it.settings.metered for it in (await arena.call("ListSeasons")).seasons] == [True]

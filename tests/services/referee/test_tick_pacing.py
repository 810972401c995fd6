import asyncio

import pytest

from leitai_core.match.replay import Slip
from leitai_referee.tick_pacing import Schedule
from tests.support.clock import ManualClock


async def beginnings(work_ms, oversleep_ms=0):
    """When each tick begins, if each takes so long and each sleep overruns so much."""
    wall, began = ManualClock(), []
    schedule = Schedule(200, wall)
    for tick, ms in enumerate(work_ms):
        waiting = asyncio.create_task(schedule.wait(tick))
        await asyncio.sleep(0)
        if not waiting.done():
            wall.advance_to_next_timer()
            wall.advance(oversleep_ms / 1000)
        await waiting
        began.append(round(wall.now() * 1000))
        wall.advance(ms / 1000)
    return began, schedule.slips


async def test_ticks_keep_time_however_long_each_takes():
    assert await beginnings([1, 190, 50, 0]) == ([0, 200, 400, 600], [])


async def test_small_delays_do_not_add_up():
    began, slips = await beginnings([5] * 1000, oversleep_ms=3)
    assert (began[-1], slips) == (999 * 200 + 3, [])


async def test_a_tick_that_runs_a_little_over_is_made_up():
    assert await beginnings([215, 5, 5]) == ([0, 215, 400], [])


@pytest.mark.parametrize("late", [25, 1000])
async def test_after_a_stall_the_schedule_slips_and_does_not_burst(late):
    began, slips = await beginnings([5, 200 + late, 5, 5, 5])
    assert began == [0, 200, 400 + late, 600 + late, 800 + late]
    assert slips == [Slip(2, late * 1000)]

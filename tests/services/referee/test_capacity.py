import asyncio
import contextlib
import time

import pytest

from leitai_common.rpc.overload import LoopLagMonitor
from leitai_core.errors import Blame, LeitaiError
from leitai_referee.capacity import Capacity


def hold(stack, capacity, count, *, realtime=False):
    for _ in range(count):
        stack.enter_context(capacity.reserve(realtime=realtime))


def test_real_time_has_a_lower_limit_within_the_whole_and_places_come_back():
    capacity = Capacity(LoopLagMonitor(), max_matches=3, max_realtime=1)
    for _ in range(2):
        with contextlib.ExitStack() as stack:
            hold(stack, capacity, 1, realtime=True)
            with pytest.raises(LeitaiError, match="--max-realtime-matches of 1"):
                hold(stack, capacity, 1, realtime=True)
            hold(stack, capacity, 2)
            with pytest.raises(LeitaiError, match="--max-matches of 3") as refusal:
                hold(stack, capacity, 1)
    assert (refusal.value.code, refusal.value.blame) == ("OVERLOADED", Blame.UNREACHABLE)


def test_one_long_stall_is_not_load_and_load_is_forgotten_once_it_is_over():
    lag_monitor = LoopLagMonitor()
    capacity = Capacity(lag_monitor, 100, 100)
    with contextlib.ExitStack() as stack:
        lag_monitor.record(30)
        hold(stack, capacity, 10)
        for _ in range(10):
            lag_monitor.record(0.02)
        with pytest.raises(LeitaiError, match="falling behind with the 10"):
            hold(stack, capacity, 1)
        for _ in range(100):
            lag_monitor.record(0.001)
        hold(stack, capacity, 1)


async def test_a_loop_that_is_kept_busy_refuses_but_only_once_it_has_a_few_matches():
    with LoopLagMonitor() as lag_monitor, contextlib.ExitStack() as stack:
        for _ in range(15):
            time.sleep(0.04)
            await asyncio.sleep(0.001)
        capacity = Capacity(lag_monitor, 100, 100)
        hold(stack, capacity, 8)
        with pytest.raises(LeitaiError, match="OVERLOADED"):
            hold(stack, capacity, 1)


def test_real_time_is_spared_a_loop_that_is_on_time_but_has_little_to_spare():
    lag_monitor = LoopLagMonitor()
    capacity = Capacity(lag_monitor, 100, 100)
    with contextlib.ExitStack() as stack:
        for beat in range(50):
            lag_monitor.record(0, wall=beat * 0.02, cpu=beat * 0.014)
        hold(stack, capacity, 10)
        with pytest.raises(LeitaiError, match="needs its time"):
            hold(stack, capacity, 1, realtime=True)
        for beat in range(50):
            lag_monitor.record(0, wall=1 + beat * 0.02, cpu=1 + beat * 0.008)
        hold(stack, capacity, 1, realtime=True)
        for beat in range(50):
            lag_monitor.record(0, wall=2 + beat * 0.02, cpu=2 + beat * 0.014)
        with pytest.raises(LeitaiError, match="needs its time"):
            hold(stack, capacity, 1)

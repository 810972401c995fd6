import asyncio
import contextlib
import time

import pytest

from leitai_common.rpc.load import Pulse
from leitai_core.errors import Blame, LeitaiError
from leitai_referee.capacity import Capacity


def hold(stack, capacity, count, *, realtime=False):
    for _ in range(count):
        stack.enter_context(capacity.place(realtime=realtime))


def test_real_time_has_a_lower_limit_within_the_whole_and_places_come_back():
    capacity = Capacity(Pulse(), most=3, most_realtime=1)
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
    pulse = Pulse()
    capacity = Capacity(pulse, 100, 100)
    with contextlib.ExitStack() as stack:
        pulse.note(30)
        hold(stack, capacity, 10)
        for _ in range(10):
            pulse.note(0.02)
        with pytest.raises(LeitaiError, match="falling behind with the 10"):
            hold(stack, capacity, 1)
        for _ in range(100):
            pulse.note(0.001)
        hold(stack, capacity, 1)


async def test_a_loop_that_is_kept_busy_refuses_but_only_once_it_has_a_few_matches():
    with Pulse() as pulse, contextlib.ExitStack() as stack:
        for _ in range(15):
            time.sleep(0.04)
            await asyncio.sleep(0.001)
        capacity = Capacity(pulse, 100, 100)
        hold(stack, capacity, 8)
        with pytest.raises(LeitaiError, match="OVERLOADED"):
            hold(stack, capacity, 1)


def test_real_time_is_spared_a_loop_that_is_on_time_but_has_little_to_spare():
    pulse = Pulse()
    capacity = Capacity(pulse, 100, 100)
    with contextlib.ExitStack() as stack:
        for beat in range(50):
            pulse.note(0, wall=beat * 0.02, cpu=beat * 0.014)
        hold(stack, capacity, 10)
        with pytest.raises(LeitaiError, match="needs its time"):
            hold(stack, capacity, 1, realtime=True)
        for beat in range(50):
            pulse.note(0, wall=1 + beat * 0.02, cpu=1 + beat * 0.008)
        hold(stack, capacity, 1, realtime=True)
        for beat in range(50):
            pulse.note(0, wall=2 + beat * 0.02, cpu=2 + beat * 0.014)
        with pytest.raises(LeitaiError, match="needs its time"):
            hold(stack, capacity, 1)

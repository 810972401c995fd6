import asyncio
import time

from leitai_referee.clocks import FairClock


async def test_it_stands_still_while_the_loop_is_held_up():
    with FairClock() as clock:
        fired = asyncio.Event()
        due = clock.now() + 0.2
        clock.call_at(due, fired.set)
        time.sleep(0.4)
        for _ in range(3):
            await asyncio.sleep(0)
        assert clock.now() < due
        assert not fired.is_set()
        await fired.wait()
        assert clock.now() >= due

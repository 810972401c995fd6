"""A core that other programs keep busy, and bots to put on it."""

import contextlib
import os

from benchmarks.busy_machine import busy

IDLES = """
    from leitai import Bot
    class Idle(Bot):
        def on_tick(self, g): pass
"""
WORKS_FOR_HALF_ITS_TURN = """
    import time
    from leitai import Bot
    class Worker(Bot):
        def on_tick(self, g):
            end = time.thread_time() + g.match.turn_ms / 2000
            while time.thread_time() < end: pass
"""


@contextlib.contextmanager
def busy_core(core, loops=3):
    with busy(loops) as processes:
        for process in processes:
            os.sched_setaffinity(process.pid, [core])
        yield

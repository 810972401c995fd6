"""A bot for `benchmarks.busy_machine` that works or sleeps for a given share of each turn."""

import hashlib
import sys
import threading
import time

from leitai import Bot, Game

_DATA = bytes(1 << 18)


def work(seconds: float) -> None:
    """Use `seconds` of CPU. Hashing releases the GIL, so threads that do it compete for cores."""
    end = time.thread_time() + seconds
    while time.thread_time() < end:
        hashlib.sha256(_DATA)


def crowd(seconds: float) -> None:
    threads = [threading.Thread(target=work, args=[seconds]) for _ in range(8)]
    for thread in threads:
        thread.start()
    work(seconds)
    for thread in threads:
        thread.join()


class Loaded(Bot):
    def on_tick(self, g: Game) -> None:
        how, share = sys.argv[1].split("=")
        spend = {"work": work, "crowd": crowd, "sleep": time.sleep}[how]
        spend(float(share) * g.match.turn_ms / 1000)

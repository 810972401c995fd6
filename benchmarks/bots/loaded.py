"""Spends its turn in the way that its one argument names, as `benchmarks.busy_machine` lists."""

import hashlib
import sys
import threading
import time

from leitai import Bot, Game

_DATA = bytes(1 << 18)


def work(seconds: float) -> None:
    """Hashing lets go of the interpreter's lock, so threads that do it compete for the CPU."""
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

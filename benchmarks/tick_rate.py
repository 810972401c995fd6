"""Measures a refereed match's ticks a second, against bare libraries and Kaggle's `halite`.

python -m benchmarks.tick_rate [--rounds N]
"""

import argparse
import contextlib
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from benchmarks import floor, kaggle, lowered_floor
from benchmarks.command import LEITAI, leitai, serving

_STOPWATCH_BOT = """
import pathlib, time
from leitai import Bot

class Stopwatch(Bot):
    def on_tick(self, g):
        pathlib.Path(f"first-tick-{g.match.me}").write_text(str(time.time()))
"""


def ticks_a_second(*options: str) -> float:
    match = ("play", "ants", "idle", "idle", "--board", "board.json", "--seed", "1", "--json")
    report = json.loads(leitai(*match, *options))
    return float(report["turns"] / report["play_seconds"])


def seconds_to_first_tick() -> float:
    began = time.time()
    leitai("play", "ants", "stopwatch.py", "stopwatch.py", "--max-turns", "1")
    return max(float(Path(f"first-tick-{seat}").read_text()) for seat in (0, 1)) - began


def seconds_to_run(*command: str) -> float:
    began = time.perf_counter()
    subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - began


def measure(rounds: int) -> dict[str, float]:
    """Return each measure's median. They take turns, so that a busy spell affects all alike."""
    board = leitai("board", "generate", "ants", "--rows=52", "--cols=52", "--seed=1")
    Path("board.json").write_text(board)
    Path("stopwatch.py").write_text(_STOPWATCH_BOT)
    with (
        serving("registry") as registry,
        serving("cartridge-host", "--registry", registry) as host,
        serving("referee", "--registry", registry, "--cartridge-host", host) as referee,
    ):
        leitai("cartridge", "publish", "ants", "--registry", registry)
        measures: dict[str, Callable[[], float]] = {
            "call": floor.call_seconds,
            "round trip": floor.round_trip_seconds,
            "lowered call": lowered_floor.call_seconds,
            "lowered round trip": lowered_floor.round_trip_seconds,
            "together": ticks_a_second,
            "apart": lambda: ticks_a_second("--referee", referee),
            "halite": kaggle.halite_steps_a_second,
            "first tick": seconds_to_first_tick,
            "help": lambda: seconds_to_run(*LEITAI, "--help"),
            "python": lambda: seconds_to_run(sys.executable, "-c", "import grpc"),
        }
        samples = [{name: take() for name, take in measures.items()} for _ in range(rounds)]
    return {name: statistics.median(each[name] for each in samples) for name in measures}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=7)
    rounds = parser.parse_args().rounds
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        os.environ["LEITAI_HOME"] = f"{folder}/home"
        # Let Python cache its bytecode, which an installed wheel would have.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        found = measure(rounds)

    print(f"Medians of {rounds} rounds on {os.cpu_count()} cores")
    report(found)


def report(found: dict[str, float]) -> None:
    def show_floor(name: str, call: float, trip: float) -> float:
        rate = 1 / (2 * call + 2 * trip)
        parts = f"a call {call * 1e6:.0f} µs, a round trip {trip * 1e6:.0f} µs"
        print(f"{name:<25}{rate:6,.0f} ticks/s  ({parts})")
        return rate

    floor_rate = show_floor("floor", found["call"], found["round trip"])
    show_floor("floor, as lowered", found["lowered call"], found["lowered round trip"])
    print(f"Kaggle {kaggle.VERSION} halite     {found['halite']:6,.0f} steps/s")
    for name, rate in [("one process", found["together"]), ("three services", found["apart"])]:
        print(
            f"Leitai, {name:<16} {rate:6,.0f} ticks/s  ({rate / floor_rate:.0%} of the floor, "
            f"{rate / found['halite']:.1f}× halite, {rate / found['together']:.0%} of one process)"
        )
    print(f"command to first tick    {found['first tick']:6.2f} s")
    print(f"leitai --help            {found['help']:6.2f} s")
    print(f"Python, importing gRPC   {found['python']:6.2f} s")


if __name__ == "__main__":
    main()

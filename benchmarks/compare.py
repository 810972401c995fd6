"""Measures how many games a second `leitai compare` plays on one core, and on two.

python -m benchmarks.compare [--games N] [--repeats N]
"""

import argparse
import json
import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time

from benchmarks.command import LEITAI

_MATCHUPS = {
    "ants greedy random": ["--board", "basic-tiny-2p"],
    "skirmish hard easy": ["--board", "basic-small-2p", "--max-turns", "300"],
    # These games are so short that they mostly measure the cost of starting one.
    "ants greedy random --max-turns 10": ["--board", "basic-tiny-2p"],
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=40, help="in each comparison")
    parser.add_argument("--repeats", type=int, default=3, help="of which the median is shown")
    args = parser.parse_args()
    cores = sorted(os.sched_getaffinity(0))
    if len(cores) < 2:
        sys.exit("This needs two cores.")

    print("Games a second, of the whole command.\n")
    print("| comparison | one core | two cores | ratio | CPU seconds a game, on one and two |")
    print("| --- | --- | --- | --- | --- |")
    for matchup, flags in _MATCHUPS.items():
        words = [*matchup.split(), *flags]
        # The engine is compiled only the first time.
        timed_comparison(words, 2, cores)
        runs = [
            [timed_comparison(words, args.games, cores[:count]) for count in (1, 2)]
            for _ in range(args.repeats)
        ]
        (one, cpu_one), (two, cpu_two) = (
            map(statistics.median, zip(*each, strict=True)) for each in zip(*runs, strict=True)
        )
        figures = f"{1 / one:.2f} | {1 / two:.2f} | {one / two:.2f} | {cpu_one:.2f}, {cpu_two:.2f}"
        print(f"| {matchup} | {figures} |", flush=True)


def timed_comparison(words: list[str], games: int, cores: list[int]) -> tuple[float, float]:
    """Return the wall and CPU seconds of a game. The fixed seed gives every run the same games."""
    command = [*LEITAI, "compare", *words, "--games", str(games)]
    with tempfile.TemporaryDirectory() as folder:
        began, used = time.perf_counter(), _cpu_seconds()
        done = subprocess.run(
            [*command, "--seed", "1", "--turn-ms", "60000", "--json"],
            cwd=folder,
            capture_output=True,
            text=True,
            preexec_fn=lambda: os.sched_setaffinity(0, cores),
        )
        seconds = time.perf_counter() - began
    if done.returncode:
        sys.exit(done.stderr)
    told = json.loads(done.stdout)
    if told["new"]["forfeits"] or told["old"]["forfeits"]:
        sys.exit("A bot forfeited, which would flatter the figures.")
    return seconds / told["games"], (_cpu_seconds() - used) / told["games"]


def _cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


if __name__ == "__main__":
    main()

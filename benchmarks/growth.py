"""What ten times the ticks, the ants or the matches at once cost, on real services.

python -m benchmarks.growth [--rounds N]
"""

import argparse
import asyncio
import json
import statistics
import time
from pathlib import Path

import uvloop

from benchmarks.load_generator import LoadGenerator, Recording, Service, new_home, services

_SIDE = 120
_PACER = """
from leitai import Bot

class Pacer(Bot):
    def on_tick(self, g):
        g.act(["EW"[g.tick % 2]] * len(g.view["mine"]))
"""
# Ticks, ants a seat and matches at once. Each pair differs tenfold in one of them.
_PAIRS = {
    "ticks": [(2_000, 10, 1), (20_000, 10, 1)],
    "ants": [(1_000, 50, 1), (1_000, 500, 1)],
    "matches at once": [(200, 10, 20), (200, 10, 200)],
}


def record(folder: Path, ticks: int, ants: int) -> Recording:
    """Record a match that cannot end early: each ant paces beside a hill of its own."""
    half = _SIDE // 2
    cells = [(row, col) for row in range(4, half - 4, 2) for col in range(0, _SIDE, 4)][:ants]
    board = {
        "id": "parade",
        "players": 2,
        "rows": _SIDE,
        "cols": _SIDE,
        "water": [0, _SIDE**2],
        "symmetry": {"dr": half, "dc": 0},
        "food": [],
        "food_target": 0,
        "food_respawn": False,
        "hills": [[row + down, col] for row, col in cells for down in (0, half)],
    }
    (folder / "board.json").write_text(json.dumps(board))
    (pacer := folder / "pacer.py").write_text(_PACER)
    arguments = str(pacer), str(pacer), f"--board={folder / 'board.json'}", f"--max-turns={ticks}"
    recording = Recording(folder, "ants", *arguments, realtime=False)
    assert (len(cells), recording.ticks) == (ants, ticks)
    return recording


async def measure(
    started: dict[str, Service], recording: Recording, matches: int
) -> tuple[float, float, float]:
    """Return the seconds taken, and the peak MiB that the referee and the host each gained."""
    processes = [started[name].process for name in ("referee", "cartridge-host")]
    generator = LoadGenerator(started["referee"], recording)
    async with generator.peer:
        await generator.play(20)
        before = peaks = [each.memory_info().rss for each in processes]
        began = time.perf_counter()
        together = asyncio.Barrier(matches)
        playing = asyncio.gather(
            *(generator.play(recording.ticks, together) for _ in range(matches))
        )
        while not (await asyncio.wait([playing], timeout=0.05))[0]:
            now = (each.memory_info().rss for each in processes)
            peaks = list(map(max, peaks, now))
        await playing
        seconds = time.perf_counter() - began
    assert generator.outcomes == {"ended": matches + 1}
    referee, host = ((peak - then) / 2**20 for peak, then in zip(peaks, before, strict=True))
    return seconds, referee, host


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3, help="of which the median is shown")
    rounds = parser.parse_args().rounds
    memory = "the replays' MiB | the referee gains | the host gains"
    print(f"| ticks | ants a seat | at once | seconds | ratio | {memory} |\n{'| --- ' * 8}|")
    with new_home() as folder:
        for pair in _PAIRS.values():
            baseline = None
            for ticks, ants, matches in pair:
                recording, samples = record(folder, ticks, ants), []
                for _ in range(rounds):
                    with services() as started:
                        samples.append(uvloop.run(measure(started, recording, matches)))
                seconds, referee, host = map(statistics.median, zip(*samples, strict=True))
                baseline = baseline or seconds
                figures = seconds, seconds / baseline, matches * recording.bytes / 2**20
                cells = " | ".join(f"{each:.1f}" for each in (*figures, referee, host))
                print(f"| {ticks:,} | {ants} | {matches} | {cells} |", flush=True)


if __name__ == "__main__":
    main()

"""Whether the services' memory and open files stay flat, while matches keep coming and going.

python -m benchmarks.soak [--minutes N] [--matches N]
"""

import argparse
import asyncio
import itertools

import uvloop

from benchmarks.load_generator import (
    LoadGenerator,
    Recording,
    Service,
    new_home,
    real_time_skirmish,
    services,
    share_on_time,
    stolen_seconds,
)

_ROWS = 10
_SHORT_SLOTS = 3
_SHORT_TURNS = 5


async def soak(
    started: dict[str, Service], recording: Recording, matches: int, minutes: float
) -> None:
    referee = started["referee"]
    generator = LoadGenerator(referee, recording)
    names = " | ".join(f"{name}: MiB, files" for name in started)
    print(f"| minute | ended | void | within 20 ms | cores stolen | {names} |")
    print(f"{'| --- ' * (5 + len(started))}|")
    async with generator.peer, asyncio.TaskGroup() as group:
        # Each slot's first match is cut short, so that later matches are at all stages of a game.
        firsts = (recording.ticks * (slot + 1) // matches for slot in range(matches))
        playing = [
            group.create_task(generator.keep_playing(slot * 0.21, [first]))
            for slot, first in enumerate(firsts)
        ]
        # A small leak in each match shows only after many, so add a stream of short ones.
        playing += [
            group.create_task(generator.keep_playing(0, itertools.repeat(_SHORT_TURNS)))
            for _ in range(_SHORT_SLOTS)
        ]
        before, stolen = await asyncio.to_thread(referee.samples), stolen_seconds()
        for row in range(1, _ROWS + 1):
            await asyncio.sleep(seconds := minutes * 60 / _ROWS)
            now = await asyncio.to_thread(referee.samples)
            processes = (each.process for each in started.values())
            cells = [
                f"{minutes * row / _ROWS:g}",
                *(f"{generator.outcomes[outcome]:,}" for outcome in ("ended", "void")),
                f"{share_on_time(before, now):.2%}",
                f"{(stolen_seconds() - stolen) / seconds:.2f}",
                *(f"{it.memory_info().rss / 2**20:.1f}, {it.num_fds()}" for it in processes),
            ]
            print(f"| {' | '.join(cells)} |", flush=True)
            before, stolen = now, stolen_seconds()
        for each in playing:
            each.cancel()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=20)
    parser.add_argument("--matches", type=int, default=25)
    chosen = parser.parse_args()
    with new_home() as folder, services() as started:
        recording = real_time_skirmish(folder)
        print(f"A whole match has {recording.ticks:,} ticks.\n")
        uvloop.run(soak(started, recording, chosen.matches, chosen.minutes))


if __name__ == "__main__":
    main()

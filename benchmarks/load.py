"""How many real-time Skirmish matches this machine holds, with 99% of ticks within 20 ms.

python -m benchmarks.load [--seconds N] [--matches N ...]
"""

import argparse
import asyncio
import random
import time

import psutil
import uvloop

from benchmarks.load_generator import (
    ON_TIME_SECONDS,
    TICK_SECONDS,
    LoadGenerator,
    Recording,
    Service,
    cpu_seconds,
    new_home,
    real_time_skirmish,
    services,
    share_on_time,
    stolen_seconds,
)

_ARRIVAL_SECONDS = 20
_STRIKES = "leitai_referee_strikes_total", ""


async def bare_timer_on_time(seconds: float) -> float:
    """Return the baseline: how often a timer is on time in a process that does nothing else."""
    on_time = []
    for _ in range(round(seconds / TICK_SECONDS)):
        due = time.monotonic() + TICK_SECONDS
        await asyncio.sleep(TICK_SECONDS)
        on_time.append(time.monotonic() - due <= ON_TIME_SECONDS)
    return sum(on_time) / len(on_time)


async def measure(
    started: dict[str, Service], recording: Recording, offered: int, seconds: int
) -> str:
    referee, rng = started["referee"], random.Random(offered)
    processes = [referee.process, started["cartridge-host"].process, psutil.Process()]

    def spent() -> list[float]:
        return [*map(cpu_seconds, processes), stolen_seconds()]

    generator = LoadGenerator(referee, recording)
    async with generator.peer, asyncio.TaskGroup() as group:
        arrivals = (rng.uniform(0, _ARRIVAL_SECONDS) for _ in range(offered))
        playing = [group.create_task(generator.keep_playing(wait)) for wait in arrivals]
        await asyncio.sleep(_ARRIVAL_SECONDS + 2)
        before, cpu_before = (
            await asyncio.to_thread(referee.samples),
            spent(),
        )
        await asyncio.sleep(seconds)
        after, cpu_after = await asyncio.to_thread(referee.samples), spent()
        running = generator.running
        for each in playing:
            each.cancel()
    cells = [
        offered,
        running,
        f"{share_on_time(before, after):.2%}",
        round(after[_STRIKES] - before[_STRIKES]),
        *(f"{(now - then) / seconds:.2f}" for then, now in zip(cpu_before, cpu_after, strict=True)),
        *(each.memory_info().rss >> 20 for each in processes[:2]),
    ]
    return f"| {' | '.join(map(str, cells))} |"


async def print_table(match_counts: list[int], seconds: int) -> None:
    print(f"A bare timer is within 20 ms {await bare_timer_on_time(10):.2%} of the time.\n")
    cores, memory = "referee's cores | host's | seats' | stolen", "referee's MiB | host's"
    print(f"| offered | running | within 20 ms | strikes | {cores} | {memory} |\n{'| --- ' * 10}|")
    with new_home() as folder:
        recording = real_time_skirmish(folder)
        for offered in match_counts:
            with services() as started:
                print(await measure(started, recording, offered, seconds), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=20, help="of measuring, for each row")
    parser.add_argument("--matches", type=int, nargs="+", default=[25, 50, 75, 400])
    chosen = parser.parse_args()
    uvloop.run(print_table(chosen.matches, chosen.seconds))


if __name__ == "__main__":
    main()

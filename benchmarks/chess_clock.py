"""Plays Stockfish against Ethereal on a clock, and measures what Leitai adds to each move's time.

python -m benchmarks.chess_clock [--games N] [--time-control BASE+INCREMENT]

The bridge notes the time from its `go` to the engine's `bestmove`. Whatever else the referee
charged to the seat is the platform's. Run it on an idle machine: on a busy one the referee refunds
the engine's wait for the CPU, and the difference is negative.
"""

import argparse
import re
import statistics
from typing import Any

from benchmarks.chess_engines import compare

_ENGINES = "stockfish", "ethereal-chess"
_OWN_TIME = re.compile(r"([\d.]+) ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=40)
    parser.add_argument("--time-control", default="2+0.02")
    parser.add_argument("--jobs", type=int, default=2, help="how many games are played at once")
    args = parser.parse_args()
    replays, _ = compare(
        *(f"uci:{engine}" for engine in _ENGINES),
        *("--games", str(args.games), "--time-control", args.time_control),
        *("--jobs", str(args.jobs), "--seed", "1"),
    )
    print(f"{len(replays)} games at {args.time_control}, {args.jobs} at once.\n")
    print("| engine | moves | losses on time | other forfeits | ms added: median, 99%, most |")
    print("| --- | --- | --- | --- | --- |")
    for engine in _ENGINES:
        seats = [
            (replay, number, seat["forfeit"])
            for replay in replays
            for number, seat in enumerate(replay["seats"])
            if seat["name"] == engine
        ]
        added = [ms for replay, number, _ in seats for ms in added_ms(replay, number)]
        forfeits = [forfeit for *_, forfeit in seats if forfeit]
        on_time = forfeits.count("out_of_time")
        figures = statistics.median(added), statistics.quantiles(added, n=100)[-1], max(added)
        print(
            f"| {engine} | {len(added):,} | {on_time} | {len(forfeits) - on_time} "
            f"| {', '.join(f'{each:.1f}' for each in figures)} |"
        )


def added_ms(replay: dict[str, Any], seat: int) -> list[float]:
    return [
        replay["ticks"][int(tick)][seat]["time_us"] / 1000 - float(own[1])
        for tick, notes in replay["private"][seat]["notes"].items()
        if (own := _OWN_TIME.search(notes["note"]))
    ]


if __name__ == "__main__":
    main()

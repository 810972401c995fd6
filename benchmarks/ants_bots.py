"""How often one Ants bot beats a field of another, on each basic board.

    python benchmarks/ants_bots.py [--bot greedy] [--field random] [--seeds 10] [--board NAME]

A win is rank 1 alone. Each seed is played twice, with the bot in two different seats.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from math import sqrt
from pathlib import Path
from statistics import NormalDist, median
from typing import Any


@dataclass(frozen=True)
class Outcome:
    won: bool
    ticks: int
    slowest_ms: float
    strikes: int


def leitai(*arguments: object) -> Any:
    command = [sys.executable, "-m", "leitai_cli", *map(str, arguments), "--json"]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    return json.loads(done.stdout)


def play(board: str, bots: list[str], seed: int, seat: int) -> Outcome:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "replay.json")
        leitai("play", "ants", *bots, "--board", board, "--seed", seed, "--replay", path)
        replay = json.loads(path.read_bytes())
    ranks = replay["ranks"]
    return Outcome(
        won=ranks[seat] == 1 and ranks.count(1) == 1,
        ticks=replay["turns"],
        slowest_ms=max(tick[seat]["time_us"] for tick in replay["ticks"]) / 1000,
        strikes=sum(each["strikes"] for each in replay["seats"]),
    )


def play_board(board: str, players: int, bot: str, field: str, seeds: int) -> list[Outcome]:
    outcomes = []
    for seed in range(1, seeds + 1):
        for seat in (seed % players, (seed + players // 2) % players):
            bots = [bot if each == seat else field for each in range(players)]
            outcomes.append(play(board, bots, seed, seat))
            if not outcomes[-1].won:
                print(f"{board}: no win with seed {seed} in seat {seat}", file=sys.stderr)
    return outcomes


def wilson_interval(wins: int, matches: int) -> tuple[float, float]:
    """95%. Unlike the normal approximation, it keeps a width when every match is won."""
    z = NormalDist().inv_cdf(0.975)
    centre = wins + z * z / 2
    spread = z * sqrt(wins * (matches - wins) / matches + z * z / 4)
    return max(0, centre - spread) / (matches + z * z), (centre + spread) / (matches + z * z)


def table_row(name: str, outcomes: list[Outcome]) -> str:
    wins = sum(each.won for each in outcomes)
    low, high = wilson_interval(wins, len(outcomes))
    return (
        f"| {name} | {wins} of {len(outcomes)} | {low:.0%} to {high:.0%} "
        f"| {median(each.ticks for each in outcomes):.0f} "
        f"| {max(each.slowest_ms for each in outcomes):.0f} ms "
        f"| {sum(each.strikes for each in outcomes)} |"
    )


def main() -> None:
    seats = {board["id"]: board["players"] for board in leitai("boards", "ants")}
    parser = argparse.ArgumentParser(description="Win rates on the basic Ants boards.")
    parser.add_argument("--bot", default="greedy", help="the bot to measure")
    parser.add_argument("--field", default="random", help="the bot in every other seat")
    parser.add_argument("--seeds", type=int, default=10, help="each gives two matches a board")
    parser.add_argument("--board", action="append", choices=seats, help="by default, all")
    args = parser.parse_args()
    if args.seeds < 1:
        parser.error("--seeds must be 1 or more")

    print("| board | wins | 95% interval | median ticks | slowest tick | strikes, all seats |")
    print("| --- | --- | --- | --- | --- | --- |")
    everything = []
    for board in args.board or seats:
        outcomes = play_board(board, seats[board], args.bot, args.field, args.seeds)
        print(table_row(board, outcomes), flush=True)
        everything += outcomes
    print(table_row("all", everything))


if __name__ == "__main__":
    main()

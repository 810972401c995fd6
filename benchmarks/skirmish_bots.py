"""Whether Skirmish's bots are in order of strength, and its seats and races are even.

python -m benchmarks.skirmish_bots [--pairs N] [--mirror-pairs N] [--first-seed N]
"""

import argparse
import dataclasses
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from statistics import median

from benchmarks.wins import share, won
from leitai.v1.referee_pb2 import MatchSpec
from leitai_cli.series.batch import Outcome, play_batch
from leitai_core.local.catalogue import Game, find_game
from leitai_core.rating.fixtures import Fixture, seat_swapped
from leitai_runner.bots.program import Program, find_program

_BOTS = Path(__file__).with_name("bots")
_RIVALS = [
    ("hard", "normal"),
    ("normal", "easy"),
    ("hard", str(_BOTS / "worker_rush.py")),
    ("hard", str(_BOTS / "tower_rush.py")),
]
_Races = tuple[str, ...]


def fixtures(
    game: Game, names: tuple[str, str], races: _Races, seeds: range
) -> Iterator[Fixture[Program]]:
    release = game.release
    boards = [release.board(each).decode() for each in release.cartridge.maps if each.players == 2]
    bots = [
        dataclasses.replace(
            find_program(name, release.cartridge, game.folder), seat_options={"race": race}
        )
        for name, race in zip(names, races, strict=True)
    ]
    return seat_swapped(bots, boards, seeds, MatchSpec())


def play(game: Game, names: tuple[str, str], races: list[_Races], seeds: range) -> list[Outcome]:
    """Play the seeds, split among the pairings of races. Replays are dropped to save memory."""
    planned = (
        fixture
        for number, pairing in enumerate(races)
        for fixture in fixtures(game, names, pairing, seeds[number :: len(races)])
    )
    return [
        dataclasses.replace(each, played=dataclasses.replace(each.played, replay=b""))
        for each in play_batch(game, planned)
    ]


def print_row(what: str, trials: list[bool], outcomes: list[Outcome]) -> None:
    statuses = [each.played.status for each in outcomes]
    seats = [seat for status in statuses for seat in status.seats]
    faults = sum(seat.strikes + bool(seat.forfeit) + sum(seat.refused.values()) for seat in seats)
    ticks = median(status.ticks for status in statuses)
    print(f"| {what} | {share(trials)} | {ticks:,.0f} | {faults} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", type=int, default=20, help="for each two rivals; 0 to skip")
    parser.add_argument("--mirror-pairs", type=int, default=50, help="of hard and itself")
    parser.add_argument("--first-seed", type=int, default=1000)
    args = parser.parse_args()
    game = find_game("skirmish")
    seeds = range(args.first_seed, args.first_seed + max(args.pairs, args.mirror_pairs))

    print("| what | games | 95% interval | median ticks | strikes, forfeits, refused orders |")
    print("| --- | --- | --- | --- | --- |")
    for bot, rival in _RIVALS if args.pairs else []:
        races = list(product(("human", "orc"), repeat=2))
        outcomes = play(game, (bot, rival), list(races), seeds[: args.pairs])
        print_row(f"`{bot}` beats `{Path(rival).stem}`", list(map(won, outcomes)), outcomes)
    if args.mirror_pairs:
        outcomes = play(game, ("hard", "hard"), [("human", "orc")], seeds[: args.mirror_pairs])
        first_seat = [won(each, each.fixture.seats.index(0)) for each in outcomes]
        eliminations = [each.played.status.reason == "last_standing" for each in outcomes]
        print_row("`hard` against itself: seat 0 wins", first_seat, outcomes)
        print_row("humans beat orcs", list(map(won, outcomes)), outcomes)
        print_row("it ends by elimination", eliminations, outcomes)


if __name__ == "__main__":
    main()

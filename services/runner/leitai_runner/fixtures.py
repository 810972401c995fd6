"""Plans matches in which every bot has every seat in turn, so that no seat's luck is counted."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path

from leitai.v1.referee_pb2 import MatchSpec
from leitai_runner.programs import Program


@dataclass(frozen=True)
class Fixture:
    """One match of a batch."""

    round: int
    """The matches of a round share a board and a seed, and differ only in who sits where."""
    spec: MatchSpec
    programs: list[Program]
    """By seat. A bot's seat options go where it goes."""
    seats: list[int]
    """The seat of each bot, in the order in which the batch named them."""
    logs: Path | None = None
    """The folder for the bots' logs, if they are to be kept."""


def seat_swapped(
    bots: Sequence[Program], boards: Sequence[str], seeds: Iterable[int], limits: MatchSpec
) -> Iterator[Fixture]:
    """A round for each seed, on the boards in turn. Each board has a seat for each bot."""
    for number, (seed, board) in enumerate(zip(seeds, cycle(boards))):
        spec = MatchSpec(board_json=board, seed=seed)
        spec.MergeFrom(limits)
        yield from rotated(number, bots, spec)


def rotated(number: int, bots: Sequence[Program], spec: MatchSpec) -> Iterator[Fixture]:
    """The matches of one round."""
    for shift in range(len(bots)):
        programs = [bots[seat - shift] for seat in range(len(bots))]
        seats = [(bot + shift) % len(bots) for bot in range(len(bots))]
        yield Fixture(number, spec, programs, seats)

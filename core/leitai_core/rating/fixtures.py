"""Plans matches in which every bot has every seat in turn, so that no seat's luck is counted."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle
from pathlib import Path
from typing import Generic, TypeVar

from leitai.v1.referee_pb2 import MatchSpec

_Bot = TypeVar("_Bot")


@dataclass(frozen=True)
class Fixture(Generic[_Bot]):
    """One match of a batch."""

    round: int
    """The matches of a round share a board and a seed, and differ only in who sits where."""
    spec: MatchSpec
    programs: list[_Bot]
    """By seat. A bot's seat options go where it goes."""
    seats: list[int]
    """The seat of each bot, in the order in which the batch named them."""
    logs: Path | None = None
    """The folder for the bots' logs, if they are to be kept."""


def seat_swapped(
    bots: Sequence[_Bot], boards: Sequence[str], seeds: Iterable[int], limits: MatchSpec
) -> Iterator[Fixture[_Bot]]:
    """Yield a round for each seed, cycling through boards that have a seat for each bot."""
    for number, (seed, board) in enumerate(zip(seeds, cycle(boards))):
        spec = MatchSpec(board_json=board, seed=seed)
        spec.MergeFrom(limits)
        yield from rotated(number, bots, spec)


def rotated(number: int, bots: Sequence[_Bot], spec: MatchSpec) -> Iterator[Fixture[_Bot]]:
    """Yield the matches of one round, with the bots rotated through the seats."""
    for shift in range(len(bots)):
        programs = [bots[seat - shift] for seat in range(len(bots))]
        seats = [(bot + shift) % len(bots) for bot in range(len(bots))]
        yield Fixture(number, spec, programs, seats)

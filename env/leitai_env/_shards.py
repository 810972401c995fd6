"""Spreads an environment's matches over shards, and copies arrays to and from them.

A shard is one `Matches`. It has a range of the slots and arrays of one shape, so there are several
if the boards differ in size, if threads share the work, or if one instance could not hold it all.
"""

import functools
import math
import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple, TypeVar

import numpy as np
from msgspec import Raw
from numpy.typing import NDArray

from leitai_core.game.boards import Board
from leitai_env._action_space import check_range
from leitai_env._encoded import EncodedMatches
from leitai_env._living import LivingMatches, living_module
from leitai_env._matches import IS_OVER, Matches, Place, Report
from leitai_env._options import MASK, Arrays
from leitai_env._setup import Setup

# An instance can address 4 GiB, and its matches' logs grow as they are played.
_MAX_SHARD_SLOTS = 1024
_MAX_SHARD_BYTES = 256 << 20

_FEW_CHOICES = 1 << 19
"""So many are copied in about the time that it takes to wake a thread."""

_T = TypeVar("_T")
Slots = NDArray[np.intp]
Seats = slice | list[int]


class _Span(NamedTuple):
    """The slots of a request that are in one shard."""

    shard: Matches
    inside: slice | Slots
    """Their numbers in the shard."""
    outside: slice | Slots
    """Their places in the request."""


class Shards:
    """Has the methods of `Matches`, for all slots. Where `slots` is None, it means every one."""

    def __init__(self, setup: Setup, slots: int, threads: int) -> None:
        self._setup = setup
        self._is_living = living_module(setup) is not None
        # An encoding in Python holds the GIL, so threads would gain nothing.
        self._threads = threads if self._is_living else 1
        slot_bytes = setup.seats * sum(np.empty(it.shape, it.dtype).nbytes for it in self._boxes())
        most = max(1, min(_MAX_SHARD_SLOTS, _MAX_SHARD_BYTES // slot_bytes))
        ranges = self._threads * math.ceil(slots / most / self._threads)
        self._range_size = math.ceil(slots / ranges)
        self._shards: list[Matches] = []
        self._numbers: dict[tuple[int, object], int] = {}
        """By the number of a range and the shape of the arrays: a place in `_shards`."""
        self._homes = np.full(slots, -1)
        """By slot: the shard of its match."""
        self._all_spans: list[_Span] | None = None
        self._is_padded = False
        first = self._shards[self._home(0, setup.boards.listed[0])]
        self.events, self.counts = first.events, first.counts
        self.status = np.zeros((slots, *first.status.shape[1:]), np.int64)

    def start(self, slots: list[int], seeds: list[int], boards: list[Board]) -> None:
        starts = defaultdict[tuple[int, Board], list[tuple[int, int]]](list)
        for slot, seed, board in zip(slots, seeds, boards, strict=True):
            starts[slot // self._range_size, board].append((slot, seed))
        for (number, board), pairs in starts.items():
            home, moved = self._home(number, board), [slot for slot, _ in pairs]
            for slot in moved:
                if (last := self._homes[slot]) != home:
                    if last >= 0:
                        self._shards[last].status[slot % self._range_size, :, IS_OVER] = 1
                    self._homes[slot], self._all_spans = home, None
            shard, inside = self._shards[home], [slot % self._range_size for slot in moved]
            shard.start(inside, [seed for _, seed in pairs], board)
            self.status[moved] = shard.status[inside]

    def choose(self, slots: Slots | None, seats: Seats, choices: NDArray[Any], what: str) -> None:
        """Set choices, given by slot and seat. An error about their range calls them `what`."""

        def write(span: _Span) -> None:
            shard = span.shard
            given = choices[span.outside][corner(shard.choices.shape[2:])]
            check_range(given, shard.arrays[MASK].shape[2], what)
            shard.choices[_cells(span.inside, seats)] = given

        self._each(write, self._spans(slots), in_threads=choices.size > _FEW_CHOICES)

    def take_unchecked(self, choosing: NDArray[np.bool_]) -> list[tuple[Place, str]]:
        """Say which seats play their choices, and return the actions that need checks."""
        unchecked = []
        for shard, inside, outside in self._spans(None):
            shard.choosing[inside] = choosing[outside]
            if taken := shard.take_unchecked():
                first = np.arange(len(choosing))[outside][0] // self._range_size * self._range_size
                unchecked += [((int(first) + slot, seat), text) for (slot, seat), text in taken]
        return unchecked

    def step(
        self, actions: list[tuple[Place, Raw]], ending: NDArray[np.bool_], seats: Seats
    ) -> Arrays:
        """Play a step, and return what `read` then would for every slot."""
        by_shard = defaultdict[Matches, list[tuple[Place, Raw]]](list)
        for (slot, seat), action in actions:
            shard = self._shards[self._homes[slot]]
            by_shard[shard].append(((slot % self._range_size, seat), action))
        arrays = self._new_arrays(len(self.status), seats)

        def play(span: _Span) -> None:
            shard, inside, outside = span
            shard.ending[inside] = ending[outside]
            shard.step(by_shard[shard])
            self.status[outside] = shard.status[inside]
            _copy(span, seats, arrays)

        self._each(play, self._spans(None), in_threads=True)
        return arrays

    def read(self, slots: Slots | None, seats: Seats) -> Arrays:
        """Return copies of these seats' latest arrays, by slot and seat."""
        arrays = self._new_arrays(len(self.status if slots is None else slots), seats)
        for span in self._spans(slots):
            _copy(span, seats, arrays)
        return arrays

    def views(self, places: list[Place]) -> list[Raw]:
        inside = [(slot % self._range_size, seat) for slot, seat in places]
        return self._ask([slot for slot, _ in places], inside, lambda it, some: it.views(some))

    def reports(self, slots: list[int]) -> list[Report]:
        inside = [slot % self._range_size for slot in slots]
        return self._ask(slots, inside, lambda shard, some: shard.reports(some))

    def _ask(
        self, slots: list[int], items: list[Any], ask: Callable[[Matches, list[Any]], list[_T]]
    ) -> list[_T]:
        """Put each slot's item to its shard, and return the answers in the slots' order."""
        by_home, answers = defaultdict[int, list[int]](list), dict[int, _T]()
        for place, home in enumerate(self._homes[slots].tolist()):
            by_home[home].append(place)
        for home, places in by_home.items():
            answered = ask(self._shards[home], [items[place] for place in places])
            answers.update(zip(places, answered, strict=True))
        return [answers[place] for place in range(len(slots))]

    def _home(self, number: int, board: Board) -> int:
        """Return the shard for a board in that range of slots, which is made on first use."""
        setup = self._setup
        shapes = [space.shape for space in setup.space_on(board).values()]
        key = number, tuple(shapes) if self._is_living else (board.header.rows, board.header.cols)
        if key not in self._numbers:
            size = min(self._range_size, len(self._homes) - number * self._range_size)
            self._shards.append(
                LivingMatches(module, setup, board, size)
                if self._is_living and (module := living_module(setup))
                else EncodedMatches(setup, board, size)
            )
            self._numbers[key] = len(self._shards) - 1
            self._is_padded |= shapes != [space.shape for space in self._boxes()]
        return self._numbers[key]

    def _spans(self, slots: Slots | None) -> list[_Span]:
        if slots is not None:
            homes = self._homes[slots]
            places = {home: np.flatnonzero(homes == home) for home in set(homes.tolist())}
            size = self._range_size
            return [_Span(self._shards[it], slots[at] % size, at) for it, at in places.items()]
        if self._all_spans is None:
            # A slice copies several times faster than a list of places does.
            self._all_spans = [
                _Span(shard, _as_slice(inside), _as_slice(outside))
                for shard, inside, outside in self._spans(np.arange(len(self._homes)))
            ]
        return self._all_spans

    def _each(self, work: Callable[[_Span], None], spans: list[_Span], *, in_threads: bool) -> None:
        def run(some: Iterable[_Span]) -> None:
            for span in some:
                work(span)

        threads = self._threads if in_threads else 1
        if threads == 1:
            return run(spans)
        workers = _workers(os.getpid(), threads - 1)
        futures = [workers.submit(run, spans[n::threads]) for n in range(1, threads)]
        try:
            run(spans[::threads])
        finally:
            for future in futures:
                future.result()

    def _boxes(self) -> Sequence[Any]:
        return list(self._setup.space.values())

    def _new_arrays(self, slots: int, seats: Seats) -> Arrays:
        rows = slots, len(range(self._setup.seats)[seats] if isinstance(seats, slice) else seats)
        new = np.zeros if self._is_padded else np.empty
        arrays = {
            name: new((*rows, *(space.shape or ())), space.dtype)
            for name, space in self._setup.space.items()
        }
        if self._is_padded:
            # A mask that allowed nothing would give a policy nothing to normalise by.
            arrays[MASK][:, :, 0] = 1
        return arrays


def _copy(span: _Span, seats: Seats, arrays: Arrays) -> None:
    for name, source in span.shard.arrays.items():
        arrays[name][(span.outside, *corner(source.shape[2:])[1:])] = source[
            _cells(span.inside, seats)
        ]


def corner(shape: tuple[int, ...]) -> tuple[slice, ...]:
    """Select the part of a padded array that this shape fills, for every slot and seat."""
    return slice(None), slice(None), *map(slice, shape)


def _cells(slots: slice | Slots, seats: Seats) -> Any:
    both_listed = isinstance(seats, list) and not isinstance(slots, slice)
    return np.ix_(slots, seats) if both_listed else (slots, seats)  # type: ignore[arg-type]


def _as_slice(places: Any) -> Any:
    first, last = int(places[0]), int(places[-1])
    return slice(first, last + 1) if last - first + 1 == len(places) else places


def seats_index(seats: list[int]) -> Seats:
    """Return the quickest index for these seats, which are in order."""
    index: Seats = _as_slice(seats)
    return index


@functools.cache
def _workers(pid: int, count: int) -> ThreadPoolExecutor:
    """A forked child lacks its parent's threads, so each process has its own."""
    return ThreadPoolExecutor(count, "leitai_env")

"""Chooses the CPU cores for bots, and lends them to jobs so that no two share one."""

import asyncio
import contextlib
import os
import re
from collections.abc import AsyncIterator, Sequence
from pathlib import Path

from leitai_core.errors import LeitaiError

_RANGE = re.compile(r"\s*([0-9]{1,4})\s*(?:-\s*([0-9]{1,4})\s*)?")


def choose_cores(wanted: str | None = None) -> list[int]:
    """Parse a list of cores such as 0,2-5, or choose the default ones if there is none."""
    ours = sorted(os.sched_getaffinity(0))
    if wanted is None:
        return usual_cores(ours, [_siblings(core) for core in ours])
    chosen: set[int] = set()
    for part in wanted.split(","):
        found = _RANGE.fullmatch(part)
        span = range(int(found[1]), int(found[2] or found[1]) + 1) if found else ()
        if not span or not set(span) <= set(ours):
            raise LeitaiError(
                "BAD_CORES",
                f"{part.strip()!r} does not name cores that this process may use. List some of "
                f"{', '.join(map(str, ours))}, as in {ours[0]},{ours[-1]} or {ours[0]}-{ours[-1]}.",
            )
        chosen.update(span)
    return sorted(chosen)


def usual_cores(cores: Sequence[int], siblings: Sequence[str]) -> list[int]:
    """Return one thread of each physical core, leaving one for the services if two remain."""
    physical = sorted(dict(zip(reversed(siblings), reversed(cores), strict=True)).values())
    if len(physical) > 2:
        return physical[1:]
    return physical if len(physical) == 2 else list(cores[:2])


def _siblings(core: int) -> str:
    try:
        return Path(f"/sys/devices/system/cpu/cpu{core}/topology/thread_siblings").read_text()
    except OSError:
        return str(core)


def check_fit(seats: int, cores: int, *, realtime: bool) -> None:
    if realtime and seats > cores:
        raise LeitaiError(
            "TOO_FEW_CORES",
            f"In real time each seat needs a core of its own, and there are {seats} seats for "
            f"{cores}. Play in lockstep, with fewer seats, or on a larger machine.",
        )


class CorePool:
    def __init__(self, cores: Sequence[int]) -> None:
        self.size = len(cores)
        self._free = list(cores)
        self._queue = asyncio.Lock()
        self._returned = asyncio.Event()

    @contextlib.asynccontextmanager
    async def borrow(self, least: int, most: int) -> AsyncIterator[list[int]]:
        """Lend from `least` to `most` cores, in FIFO order so that a large job is not starved."""
        async with self._queue:
            while len(self._free) < least:
                self._returned.clear()
                await self._returned.wait()
            lent, self._free = self._free[:most], self._free[most:]
        try:
            yield lent
        finally:
            self._free += lent
            self._returned.set()

"""Runs the clock in one ladder at a time. The others stand by, and tell it what they need."""

import asyncio
import contextlib
import logging
import math
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from typing import NoReturn

from leitai_core.errors import LeitaiError
from leitai_ladder.ladder import Ladder
from leitai_ladder.work import clock, metrics
from leitai_ladder.work.vigil import Vigil

_TICK_SECONDS = 0.5
_MEASURE_SECONDS = 2
_TIDY_SECONDS = 30
_QUICKEST_TAKEOVER, _SLOWEST_TAKEOVER = 3, 10
_log = logging.getLogger(__name__)


class Demand:
    """Of the runners that claim from this ladder."""

    def __init__(self) -> None:
        self._waiting = self._claimed = 0
        self._ticked = asyncio.Event()

    async def wait_for_tick(self) -> None:
        self._waiting += 1
        try:
            await self._ticked.wait()
        finally:
            self._waiting -= 1

    def note_claim(self) -> None:
        self._claimed += 1

    def take(self) -> int:
        """Enough for the runners that wait, and for as many as came since the last tick."""
        wanted, self._claimed = self._waiting + self._claimed, 0
        return wanted

    def wake(self) -> None:
        self._ticked.set()
        self._ticked.clear()


class Ticking:
    def __init__(self, ladder: Ladder, demand: Demand, threads: Executor) -> None:
        self._ladder = ladder
        self._demand = demand
        self._threads = threads
        self._term = min(max(ladder.lease_seconds / 3, _QUICKEST_TAKEOVER), _SLOWEST_TAKEOVER)
        self._election = ladder.database.election(self._term)
        self._leads_until = -math.inf
        self._vigil: Vigil | None = None
        """Only while it has the clock."""

    def has_clock(self) -> bool:
        """One that is frozen or held up loses the clock without being told."""
        return time.monotonic() < self._leads_until

    async def run(self) -> None:
        """Until it is cancelled, when it leaves the clock to another."""
        metrics.CLOCK_ACTIVE.set_function(self.has_clock)
        try:
            async with asyncio.TaskGroup() as group:
                group.create_task(self._keep_ticking())
                group.create_task(_repeat("Tidying", self._tidy, _TIDY_SECONDS))
                group.create_task(_repeat("Measuring the queue", self._measure, _MEASURE_SECONDS))
        finally:
            await asyncio.to_thread(self._election.resign)
            self._leads_until = -math.inf

    async def _keep_ticking(self) -> NoReturn:
        loop, trouble = asyncio.get_running_loop(), _Trouble("The clock")
        while True:
            # On the runners' threads, so that whatever holds up their renewals holds this up too.
            with trouble.logged():
                await loop.run_in_executor(self._threads, self._tick, self._demand.take())
            self._demand.wake()
            await asyncio.sleep(_TICK_SECONDS)

    def _tick(self, wanted: int) -> None:
        ladder, asked_at = self._ladder, time.monotonic()
        try:
            others = self._election.confer(wanted)
        except LeitaiError:
            self._stand_by()
            raise
        if others is None:
            return self._stand_by()
        self._leads_until = asked_at + self._term
        if self._vigil is None:
            _log.info("this ladder has the clock")
            self._vigil = Vigil(ladder.lease_seconds, _TICK_SECONDS)
        self._vigil.hear(others)
        try:
            clock.reclaim_leases(ladder, self._vigil.has_been_sound)
            clock.advance_seasons(ladder, max(1, wanted + sum(others.values())))
        except LeitaiError:
            self._vigil.break_off()
            raise

    def _stand_by(self) -> None:
        if self._vigil:
            _log.warning("this ladder has lost the clock")
        self._vigil, self._leads_until = None, -math.inf

    def _tidy(self) -> None:
        if self.has_clock():
            clock.tidy(self._ladder)

    def _measure(self) -> None:
        metrics.measure_queue(self._ladder)


async def _repeat(what: str, work: Callable[[], None], seconds: float) -> NoReturn:
    trouble = _Trouble(what)
    while True:
        with trouble.logged():
            await asyncio.to_thread(work)
        await asyncio.sleep(seconds)


class _Trouble:
    """An outage is logged once, and not on every try."""

    def __init__(self, what: str) -> None:
        self._what = what
        self._last: str | None = None

    @contextlib.contextmanager
    def logged(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            if str(error) != self._last:
                is_bug = not isinstance(error, LeitaiError)
                _log.error("%s failed: %s", self._what, error, exc_info=is_bug)
            self._last = str(error)
        else:
            if self._last is not None:
                _log.info("%s works again", self._what)
            self._last = None

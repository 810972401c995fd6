"""Asks the runner how long other programs have kept a bot waiting for the CPU."""

import asyncio
import itertools
import time
from collections.abc import Callable
from typing import Protocol

from leitai.v1 import referee_pb2 as pb
from leitai_referee.batches import Batches
from leitai_referee.clocks import Clock

_PATIENCE_SECONDS = 20


class CpuWaitMeter(Protocol):
    """Measures one seat's wait for the CPU."""

    def restart(self) -> None:
        """Start measuring from now."""

    def read(self, then: Callable[[pb.CpuWait], None], *, has_answered: bool = False) -> None:
        """Call `then` later, with the wait since the last restart."""


class CpuWaitQueries:
    """One match's open queries. A query that the runner answers too late counts as no wait."""

    def __init__(self) -> None:
        self.wanted: asyncio.Queue[pb.CpuWaitQuery] = asyncio.Queue()
        """The queries to send to the runner, whose replies go to `answer`."""
        self._ids = itertools.count()
        self._open: dict[int, tuple[Callable[[pb.CpuWait], None], asyncio.TimerHandle]] = {}
        self._all_answered = asyncio.Event()
        self._all_answered.set()

    def ask(self, query: pb.CpuWaitQuery, then: Callable[[pb.CpuWait], None]) -> None:
        number = query.id = next(self._ids)
        loop = asyncio.get_running_loop()
        timeout = loop.call_later(_PATIENCE_SECONDS, self.answer, pb.CpuWait(id=number))
        self._open[number] = then, timeout
        self._all_answered.clear()
        self.wanted.put_nowait(query)

    def answer(self, answer: pb.CpuWait) -> None:
        if answer.id in self._open:
            then, timeout = self._open.pop(answer.id)
            timeout.cancel()
            then(answer)
        if not self._open:
            self._all_answered.set()

    async def settle(self) -> None:
        await self._all_answered.wait()


class RunnerCpuWaitMeter:
    def __init__(
        self, queries: CpuWaitQueries, seat: int, clock: Clock, batches: Batches | None = None
    ) -> None:
        self._batches = batches
        self._queries = queries
        self._seat = seat
        self._clock = clock
        self.restart()

    def restart(self) -> None:
        self._since, self._clock_since = time.time(), self._clock.now()

    def read(self, then: Callable[[pb.CpuWait], None], *, has_answered: bool = False) -> None:
        # The seat's clock leaves out the referee's own stalls, which must not be given back twice.
        stalled = max(0, time.time() - self._since - (self._clock.now() - self._clock_since))

        def report(answer: pb.CpuWait) -> None:
            then(pb.CpuWait(seconds=max(0, answer.seconds - stalled), estimated=answer.estimated))

        query = pb.CpuWaitQuery(seat=self._seat, since=self._since)
        if has_answered:
            query.answered_at = time.time()
            query.pause = bool(self._batches and self._batches.pause_early())
        self._queries.ask(query, report)

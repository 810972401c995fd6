"""Paces a real-time match: waits until each tick is due, and records the late ones."""

import asyncio

from leitai_core.game.match_settings import DEADLINE_SHARE
from leitai_core.match.replay import Slip
from leitai_referee import metrics
from leitai_referee.clocks import Clock


class Schedule:
    """Each tick is due a fixed time after the last was due, so small delays do not add up."""

    def __init__(self, tick_ms: int, wall: Clock) -> None:
        self.slips: list[Slip] = []
        self._seconds = tick_ms / 1000
        self._wall = wall
        self._due: float | None = None

    async def wait(self, tick: int) -> None:
        due = self._wall.now() if self._due is None else self._due
        if due > self._wall.now():
            await self._sleep_until(due)
        late = self._wall.now() - due
        metrics.TICK_LATENESS.observe(max(0, late))
        # To make up any more than this, the next tick would have to cut into the bots' time.
        if late > self._seconds * (1 - DEADLINE_SHARE):
            self.slips.append(Slip(tick, round(late * 1e6)))
            due += late
        self._due = due + self._seconds

    async def _sleep_until(self, when: float) -> None:
        woken = asyncio.Event()
        timer = self._wall.call_at(when, woken.set)
        try:
            await woken.wait()
        finally:
            timer.cancel()

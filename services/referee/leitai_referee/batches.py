"""Has the runner pause every bot but those that are asked.

So no bot thinks on another's turn, and a runner with fewer cores than seats asks a few at a time.
"""

import asyncio
from collections.abc import Iterable
from itertools import groupby

from leitai_referee.clocks import Clock, Stopwatch


class Batches:
    def __init__(self, size: int, seats: int, clock: Clock) -> None:
        self.size = size
        self.clocks = [Stopwatch(clock) for _ in range(seats)]
        """Each seat's clock, which runs only while that seat is awake."""
        self.wanted: asyncio.Queue[list[int]] = asyncio.Queue()
        """The batches that the runner is to wake. It answers each with `confirm`."""
        # If there is one batch, every bot is started at once, without being named.
        self._awake = list(range(seats)) if size >= seats else []
        for seat in self._awake:
            self.clocks[seat].start()
        self._is_interrupted = False
        self._confirmed = asyncio.Event()

    def split(self, seats: Iterable[int]) -> list[list[int]]:
        """Group seats into batches. A seat is always in the same one, so it can keep its core."""
        return [list(each) for _, each in groupby(sorted(seats), lambda seat: seat // self.size)]

    async def wake(self, seats: list[int]) -> None:
        if seats == self._awake and not self._is_interrupted:
            return
        for seat in self._awake:
            self.clocks[seat].stop()
        self._awake, self._is_interrupted = seats, False
        self._confirmed.clear()
        self.wanted.put_nowait(seats)
        await self._confirmed.wait()
        for seat in seats:
            self.clocks[seat].start()

    def pause_early(self) -> bool:
        """Say whether to pause a bot that has answered, without waiting for the next batch.

        Where all seats move at once, none is paused.
        """
        self._is_interrupted = len(self._awake) < len(self.clocks)
        return self._is_interrupted

    def confirm(self) -> None:
        self._confirmed.set()

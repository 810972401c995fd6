"""The clock that bots are timed by, which stands still when the referee does; and the wall's."""

import asyncio
import time
from collections.abc import Callable
from typing import Protocol, Self

_BEAT_SECONDS = 0.01
_MAX_GAP_SECONDS = 0.02


class Timer(Protocol):
    def cancel(self) -> None: ...


class Clock(Protocol):
    def now(self) -> float: ...

    def call_at(self, when: float, callback: Callable[[], None]) -> Timer: ...


class WallClock:
    def now(self) -> float:
        return time.monotonic()

    def call_at(self, when: float, callback: Callable[[], None]) -> Timer:
        return asyncio.get_running_loop().call_later(when - self.now(), callback)


class FairClock:
    """Wall time, less the time in which the event loop was not running.

    While the loop is held up (by load, a collection, a suspended process) an action that came in
    time cannot be read. The clock beats on the loop, and moves only a little between two beats.
    """

    def __enter__(self) -> Self:
        self._loop = asyncio.get_running_loop()
        self._at_beat = 0.0
        self._wall_at_beat = time.monotonic()
        self._beat()
        return self

    def __exit__(self, *exception: object) -> None:
        self._next_beat.cancel()

    def now(self) -> float:
        return self._read(time.monotonic())

    def call_at(self, when: float, callback: Callable[[], None]) -> Timer:
        return _FairTimer(self, self._loop, when, callback)

    def _read(self, wall: float) -> float:
        return self._at_beat + min(wall - self._wall_at_beat, _MAX_GAP_SECONDS)

    def _beat(self) -> None:
        wall = time.monotonic()
        self._at_beat, self._wall_at_beat = self._read(wall), wall
        self._next_beat = self._loop.call_later(_BEAT_SECONDS, self._beat)


class _FairTimer:
    def __init__(
        self,
        clock: Clock,
        loop: asyncio.AbstractEventLoop,
        when: float,
        callback: Callable[[], None],
    ) -> None:
        self._clock = clock
        self._loop = loop
        self._when = when
        self._callback = callback
        self._wait()

    def cancel(self) -> None:
        self._handle.cancel()

    def _wait(self) -> None:
        self._handle = self._loop.call_later(self._when - self._clock.now(), self._wake)

    def _wake(self) -> None:
        if self._clock.now() < self._when:
            self._wait()
        else:
            self._callback()

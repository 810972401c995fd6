"""The clocks that time bots: wall time, a clock that skips the referee's stalls, a stopwatch."""

import asyncio
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol, Self

_BEAT_SECONDS = 0.01
_MAX_GAP_SECONDS = 0.02
_STALL_SECONDS = 0.1
_MAX_STALLS = 10_000


class Timer(Protocol):
    def cancel(self) -> None: ...


class Clock(Protocol):
    def now(self) -> float: ...

    def call_at(self, when: float, callback: Callable[[], None]) -> Timer: ...


class WallClock:
    def now(self) -> float:
        # Before Python 3.13, `monotonic` moves in steps of 16 ms on Windows.
        return time.perf_counter()

    def call_at(self, when: float, callback: Callable[[], None]) -> Timer:
        return asyncio.get_running_loop().call_later(when - self.now(), callback)


class FairClock:
    """Wall time, less the time in which the event loop was not running.

    While the loop is held up (by load, a collection, a suspended process) an action that came in
    time cannot be read. So a heartbeat runs on the loop, and the gap between two beats is capped.
    """

    def __enter__(self) -> Self:
        self._loop = asyncio.get_running_loop()
        self._stalls: deque[float] = deque(maxlen=_MAX_STALLS)
        self._at_beat = 0.0
        self._wall_at_beat = time.perf_counter()
        self._beat()
        return self

    def __exit__(self, *exception: object) -> None:
        self._next_beat.cancel()

    def now(self) -> float:
        return self._read(time.perf_counter())

    def call_at(self, when: float, callback: Callable[[], None]) -> Timer:
        return _FairTimer(self, self._loop, when, callback)

    def stalls_since(self, since: float) -> list[float]:
        """Return when each long stall of the event loop began. All times are Unix times."""
        return [each for each in self._stalls if each >= since]

    def _read(self, wall: float) -> float:
        return self._at_beat + min(wall - self._wall_at_beat, _MAX_GAP_SECONDS)

    def _beat(self) -> None:
        wall = time.perf_counter()
        if (gap := wall - self._wall_at_beat) >= _STALL_SECONDS:
            self._stalls.append(time.time() - gap)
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


class Stopwatch:
    """Follows another clock, but only while started. It begins stopped."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._reading = 0.0
        self._behind: float | None = None
        """How far behind the other clock it is, while it runs."""
        self._alarms: dict[_Alarm, Timer | None] = {}

    def now(self) -> float:
        return self._reading if self._behind is None else self._clock.now() - self._behind

    def call_at(self, when: float, callback: Callable[[], None]) -> Timer:
        alarm = _Alarm(when, callback, self._forget)
        self._set(alarm)
        return alarm

    def start(self) -> None:
        self._move(self._clock.now() - self.now())

    def stop(self) -> None:
        self._move(None)

    def _move(self, behind: float | None) -> None:
        self._reading, self._behind = self.now(), behind
        for alarm in list(self._alarms):
            self._forget(alarm)
            self._set(alarm)

    def _set(self, alarm: "_Alarm") -> None:
        self._alarms[alarm] = (
            None
            if self._behind is None
            else self._clock.call_at(alarm.when + self._behind, alarm.ring)
        )

    def _forget(self, alarm: "_Alarm") -> None:
        if timer := self._alarms.pop(alarm, None):
            timer.cancel()


@dataclass(eq=False)
class _Alarm:
    when: float
    callback: Callable[[], None]
    forget: Callable[["_Alarm"], None]

    def cancel(self) -> None:
        self.forget(self)

    def ring(self) -> None:
        self.cancel()
        self.callback()

"""Measures the lag of a service's event loop, and refuses new matches when it is overloaded."""

import asyncio
import time
from collections import deque
from typing import Self

from prometheus_client import Counter, Histogram

from leitai_core.errors import Blame, LeitaiError

OVERLOADED = "OVERLOADED"
TICK_BUCKETS = (0.0005, 0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.25, 1, 5)

_SAMPLE_SECONDS = 0.02
_SAMPLES_KEPT = 100
_LATE_SECONDS = 0.008
_LATE_SAMPLES = 5
_BUSY_SAMPLES = 50
_BUSY_SHARE = 0.5
"""Leaves headroom, because a match costs more as it goes on."""
_FEW_MATCHES = 8
"""With fewer matches, lag means that the machine is busy, and refusing one would not help."""
_LAG = Histogram(
    "leitai_event_loop_lag_seconds", "How late the event loop's timers run.", buckets=TICK_BUCKETS
)
_REFUSALS = Counter("leitai_overload_refusals", "New matches that were refused for load.")


class LoopLagMonitor:
    """Samples how late the event loop's timers run, for as long as its `with` block lasts."""

    def __init__(self) -> None:
        self._were_late: deque[bool] = deque(maxlen=_SAMPLES_KEPT)
        self._clocks: deque[tuple[float, float]] = deque(maxlen=_BUSY_SAMPLES)
        """The wall time and the loop thread's CPU time at each sample."""
        self._due = time.monotonic()

    def __enter__(self) -> Self:
        self._schedule()
        return self

    def __exit__(self, *exception: object) -> None:
        self._timer.cancel()

    @property
    def overdue_seconds(self) -> float:
        return time.monotonic() - self._due

    def record(self, lag_seconds: float, *, wall: float = 0, cpu: float = 0) -> None:
        self._clocks.append((wall, cpu))
        _LAG.observe(lag_seconds)
        self._were_late.append(lag_seconds > _LATE_SECONDS)

    def check_lag(self, service: str, matches: int) -> None:
        """Refuse a match if many samples were late. One long stall does not count as load."""
        if matches >= _FEW_MATCHES and sum(self._were_late) >= _LATE_SAMPLES:
            raise overloaded(service, f"it is falling behind with the {matches} that it has")

    def check_cpu_headroom(self, service: str, matches: int) -> None:
        """Refuse a real-time match if the loop is busy: once ticks are late, it is too late."""
        if matches >= _FEW_MATCHES and len(self._clocks) == _BUSY_SAMPLES:
            (wall_then, cpu_then), (wall, cpu) = self._clocks[0], self._clocks[-1]
            if cpu - cpu_then > _BUSY_SHARE * (wall - wall_then):
                raise overloaded(service, f"it needs its time for the {matches} that it has")

    def _sample(self) -> None:
        self.record(max(0, self.overdue_seconds), wall=time.monotonic(), cpu=time.thread_time())
        self._schedule()

    def _schedule(self) -> None:
        self._due = time.monotonic() + _SAMPLE_SECONDS
        self._timer = asyncio.get_running_loop().call_later(_SAMPLE_SECONDS, self._sample)


def overloaded(service: str, why: str) -> LeitaiError:
    _REFUSALS.inc()
    message = f"The {service} takes no new match now: {why}. Try again soon, or add a {service}."
    return LeitaiError(OVERLOADED, message, Blame.UNREACHABLE)

"""How well a service's event loop keeps time, and the refusal of new matches when it does not."""

import asyncio
import time
from collections import deque
from typing import Self

from prometheus_client import Counter, Histogram

from leitai_core.errors import Blame, LeitaiError

OVERLOADED = "OVERLOADED"
TICK_BUCKETS = (0.0005, 0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.25, 1, 5)

_BEAT_SECONDS = 0.02
_BEATS_KEPT = 100
_LATE_SECONDS = 0.008
_LATE_BEATS = 5
_BUSY_BEATS = 50
_BUSY_SHARE = 0.5
"""A match costs more as it goes on."""
_FEW_MATCHES = 8
"""With fewer it is the machine that is busy, and refusing a match would not help."""
_LAG = Histogram(
    "leitai_event_loop_lag_seconds", "How late the event loop's timers run.", buckets=TICK_BUCKETS
)
_REFUSALS = Counter("leitai_overload_refusals", "New matches that were refused for load.")


class Pulse:
    """Beats on the event loop for as long as its block lasts."""

    def __init__(self) -> None:
        self._were_late: deque[bool] = deque(maxlen=_BEATS_KEPT)
        self._clocks: deque[tuple[float, float]] = deque(maxlen=_BUSY_BEATS)
        """The wall's, and the CPU time of the loop's thread."""
        self._due = time.monotonic()

    def __enter__(self) -> Self:
        self._beat_later()
        return self

    def __exit__(self, *exception: object) -> None:
        self._next.cancel()

    @property
    def silent_seconds(self) -> float:
        return time.monotonic() - self._due

    def note(self, lag_seconds: float, *, wall: float = 0, cpu: float = 0) -> None:
        self._clocks.append((wall, cpu))
        _LAG.observe(lag_seconds)
        self._were_late.append(lag_seconds > _LATE_SECONDS)

    def check_room(self, service: str, matches: int) -> None:
        """One long stall is not load, so it goes by how many beats were late, not how late."""
        if matches >= _FEW_MATCHES and sum(self._were_late) >= _LATE_BEATS:
            raise overloaded(service, f"it is falling behind with the {matches} that it has")

    def check_slack(self, service: str, matches: int) -> None:
        """For ticks that must be on time: once they are late, it is too late to refuse."""
        if matches >= _FEW_MATCHES and len(self._clocks) == _BUSY_BEATS:
            (wall_then, cpu_then), (wall, cpu) = self._clocks[0], self._clocks[-1]
            if cpu - cpu_then > _BUSY_SHARE * (wall - wall_then):
                raise overloaded(service, f"it needs its time for the {matches} that it has")

    def _beat(self) -> None:
        self.note(max(0, self.silent_seconds), wall=time.monotonic(), cpu=time.thread_time())
        self._beat_later()

    def _beat_later(self) -> None:
        self._due = time.monotonic() + _BEAT_SECONDS
        self._next = asyncio.get_running_loop().call_later(_BEAT_SECONDS, self._beat)


def overloaded(service: str, why: str) -> LeitaiError:
    _REFUSALS.inc()
    message = f"The {service} takes no new match now: {why}. Try again soon, or add a {service}."
    return LeitaiError(OVERLOADED, message, Blame.UNREACHABLE)

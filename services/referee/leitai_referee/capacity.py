"""Admission control: refuses new matches when the referee is full or falling behind."""

import contextlib
from collections.abc import Iterator

from leitai_common.rpc.overload import LoopLagMonitor, overloaded


class Capacity:
    """Event-loop lag rises only after matches start, so this also caps how many are open."""

    def __init__(self, lag_monitor: LoopLagMonitor, max_matches: int, max_realtime: int) -> None:
        self._lag_monitor = lag_monitor
        self._max_matches = max_matches
        self._max_realtime = max_realtime
        self._open = 0
        self._open_realtime = 0

    @contextlib.contextmanager
    def reserve(self, *, realtime: bool) -> Iterator[None]:
        if self._open >= self._max_matches:
            raise overloaded("referee", f"it has its --max-matches of {self._max_matches}")
        if realtime and self._open_realtime >= self._max_realtime:
            why = f"it has its --max-realtime-matches of {self._max_realtime}"
            raise overloaded("referee", why)
        self._lag_monitor.check_lag("referee", self._open)
        if realtime or self._open_realtime:
            self._lag_monitor.check_cpu_headroom("referee", self._open)
        self._open += 1
        self._open_realtime += realtime
        try:
            yield
        finally:
            self._open -= 1
            self._open_realtime -= realtime

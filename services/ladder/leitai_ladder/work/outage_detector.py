"""Detects outages of the ladder or its database, so that runners are not blamed for them."""

import time
from collections.abc import Callable, Iterable


class OutageDetector:
    """Tracks whether runners have been able to renew their leases.

    A lease lost in an outage then costs no retry. Only the leader keeps this state, and a new
    leader starts as if an outage had just ended.
    """

    def __init__(
        self, lease_seconds: float, tick_seconds: float, now: Callable[[], float] = time.monotonic
    ) -> None:
        self._lease_seconds = lease_seconds
        self._max_gap = lease_seconds / 4 + 2 * tick_seconds
        self._now = now
        self._healthy_since = self._checked_at = now()
        self._heard_at: dict[int, float] = {}

    def record_tick(self, standbys: Iterable[int]) -> None:
        """Note which standbys are alive. A silent one is an outage, since it may lose renewals."""
        now = self._check_for_stall()
        for standby, heard_at in list(self._heard_at.items()):
            if now - heard_at > self._max_gap:
                del self._heard_at[standby]
                self._healthy_since = now
        self._heard_at |= dict.fromkeys(standbys, now)

    def record_failure(self) -> None:
        """Note that the database has just failed."""
        self._healthy_since = self._now()

    def is_healthy(self) -> bool:
        """Return whether there has been no outage for the length of a whole lease."""
        return self._check_for_stall() > self._healthy_since + self._lease_seconds

    def _check_for_stall(self) -> float:
        """Return the time. A long gap between calls is an outage, since it blocks renewals too."""
        now = self._now()
        if now - self._checked_at > self._max_gap:
            self._healthy_since = now
        self._checked_at = now
        return now

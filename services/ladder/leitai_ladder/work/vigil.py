"""Whether a runner's silence is its own doing, and not the ladders' or their database's."""

import time
from collections.abc import Callable, Iterable


class Vigil:
    """Kept by the ladder that has the clock. A new one has seen nothing, and so blames nobody."""

    def __init__(
        self, lease_seconds: float, tick_seconds: float, now: Callable[[], float] = time.monotonic
    ) -> None:
        self._lease_seconds = lease_seconds
        self._longest_gap = lease_seconds / 4 + 2 * tick_seconds
        self._now = now
        self._sound_since = self._woke_at = now()
        self._heard_at: dict[int, float] = {}

    def hear(self, standbys: Iterable[int]) -> None:
        """Call it on every tick. Renewals may have been sent to a standby that is now silent."""
        now = self._wake()
        for standby, heard_at in list(self._heard_at.items()):
            if now - heard_at > self._longest_gap:
                del self._heard_at[standby]
                self._sound_since = now
        self._heard_at |= dict.fromkeys(standbys, now)

    def break_off(self) -> None:
        """The database has just failed."""
        self._sound_since = self._now()

    def has_been_sound(self) -> bool:
        """For a whole lease, up to this moment."""
        return self._wake() > self._sound_since + self._lease_seconds

    def _wake(self) -> float:
        """No lease can be renewed while the ladder is frozen, or its writers are held up."""
        now = self._now()
        if now - self._woke_at > self._longest_gap:
            self._sound_since = now
        self._woke_at = now
        return now

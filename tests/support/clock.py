"""A clock that moves only when a test moves it."""

from dataclasses import dataclass


@dataclass
class _Timer:
    when: float
    callback: object
    pending: bool = True

    def cancel(self):
        self.pending = False


class ManualClock:
    def __init__(self):
        self._now = 0.0
        self._timers = []

    def now(self):
        return self._now

    def call_at(self, when, callback):
        self._timers.append(_Timer(when, callback))
        return self._timers[-1]

    def advance_to_next_timer(self):
        timer = min((each for each in self._timers if each.pending), key=lambda each: each.when)
        timer.cancel()
        self._now = max(self._now, timer.when)
        timer.callback()

    def advance(self, seconds, *, fire=True):
        until = self._now + seconds
        while fire and any(each.pending and each.when <= until for each in self._timers):
            self.advance_to_next_timer()
        self._now = until

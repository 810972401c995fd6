"""Works out the seats' time banks from their recorded times, so that a replay gives them too."""

from collections.abc import Sequence
from typing import Self

from leitai.v1.seat_pb2 import Start
from leitai_core.game.manifests import MAX_MS
from leitai_core.game.match_settings import Settings
from leitai_core.match.replay import Fork, Replay, Turn, is_random_opening


def bank_after(bank_us: int, time_us: int, limits: Settings | Start) -> int:
    """Return a seat's bank after a turn. One that has run out gains no increment."""
    left_us = max(0, bank_us - max(0, time_us - limits.turn_ms * 1000))
    return min(left_us + limits.increment_ms * 1000, MAX_MS * 1000) if left_us else 0


class TimeBanks:
    """Follows a match's recorded ticks, in order, and keeps each seat's bank."""

    def __init__(self, settings: Settings, forks: Sequence[Fork], humans: Sequence[bool]) -> None:
        """`settings` and `humans`, which is by seat, are those since the last fork."""
        self._settings = settings
        self._forks = forks
        self._humans = humans
        self.left_us = [settings.time_bank_ms * 1000] * len(humans)

    @classmethod
    def of(cls, replay: Replay) -> Self:
        return cls(replay.settings, replay.forks, [seat.human for seat in replay.seats])

    def charge(self, tick: int, turns: Sequence[Turn | None]) -> None:
        now = self._settings
        if is_random_opening(tick, self._forks, now):
            return
        then, humans = now, self._humans
        if fork := next((each for each in self._forks if tick < each.tick), None):
            then, humans = fork.settings, [seat.human for seat in fork.seats]
        # Time that was spent under one time control means nothing under another.
        if _time_control(then) != _time_control(now):
            self.left_us = [now.time_bank_ms * 1000] * len(self.left_us)
            return
        for seat, (bank_us, turn, is_human) in enumerate(
            zip(self.left_us, turns, humans, strict=False)
        ):
            if turn and (then.times_humans or not is_human):
                self.left_us[seat] = bank_after(bank_us, turn.time_us, then)


def _time_control(settings: Settings) -> tuple[int, int] | None:
    return (settings.time_bank_ms, settings.increment_ms) if settings.has_time_control else None

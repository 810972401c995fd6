"""A seat that a person plays. The match waits for the person, within its `HumanLimits`."""

import asyncio

from msgspec import Raw

from leitai.v1 import seat_pb2 as pb
from leitai.v1.referee_pb2 import HumanLimits
from leitai_core.game.manifests import Orders
from leitai_core.match.replay import Turn
from leitai_referee.clocks import Clock, Timer
from leitai_referee.delivery import Outbox, TurnRequest
from leitai_referee.wall_clock_seat import OpenTurn, WallClockSeat


class HumanSeat(WallClockSeat):
    """Only a time control draws on a person's bank, and it runs on through a reload."""

    def __init__(
        self,
        start: pb.Start,
        clock: Clock,
        orders: Orders | None,
        limits: HumanLimits,
        first_tick: int = 0,
    ) -> None:
        super().__init__(start, clock, orders, first_tick=first_tick)
        self._human_limits = limits
        self._total_left = limits.total_ms / 1000
        self._has_resigned = False
        self._patience: Timer | None = None
        """Runs out when the match has waited long enough for the person to join, or to move."""
        self._absence: Timer | None = None
        self._wait(limits.wait_ms / 1000)

    def bot_started(self) -> None:
        """Start no start-up allowance: the match waits until the person is ready."""

    def ready(self) -> None:
        if not self.started_up.done():
            self._stop_waiting()
        super().ready()

    def join(self, outbox: Outbox) -> None:
        super().join(outbox)
        self._time_absence()

    def leave(self, outbox: Outbox) -> None:
        super().leave(outbox)
        self._time_absence()

    def resign(self) -> None:
        self._has_resigned = True
        self._forfeit_if_gone()

    def end(self, end: pb.End) -> None:
        super().end(end)
        self._stop_waiting()

    @property
    def _allowed_seconds(self) -> float:
        return min(self._human_limits.wait_ms / 1000, self._total_left)

    def _request(self, tick: int, game_ms: int, view: Raw, now: float) -> TurnRequest:
        request = super()._request(tick, game_ms, view, now)
        if self._shown:
            # A view from before a fork is sent as a turn that is over, so nobody is asked to move.
            request.due = request.last_chance = now
        elif not self._has_time_control:
            request.due = request.last_chance = now + self._allowed_seconds
        return request

    def _open_turn(
        self, tick: int, game_ms: int, view: Raw, record: Turn, over: asyncio.Future[Turn]
    ) -> None:
        if self._has_time_control:
            self._wait(self._allowed_seconds)
        super()._open_turn(tick, game_ms, view, record, over)
        self._time_absence()

    def _show(self, tick: int, game_ms: int, view: Raw, over: asyncio.Future[None]) -> None:
        super()._show(tick, game_ms, view, over)
        self._time_absence()

    def _miss(self, turn: OpenTurn) -> None:
        if self._has_time_control:
            self._strike_and_close(turn, "timeout", "the player's clock ran out")
        else:
            self._patience_ran_out()

    def _charge(self, record: Turn, time_us: int) -> None:
        record.time_us = time_us
        self._total_left = max(0, self._total_left - time_us / 1e6)
        if self._has_time_control:
            super()._charge(record, time_us)

    def _close(self, turn: OpenTurn, at: float) -> None:
        super()._close(turn, at)
        self._stop_waiting()

    def _forfeit_if_gone(self) -> None:
        if self._has_resigned and (self._turn or not self.started_up.done()):
            self._forfeit_now("resigned")
        super()._forfeit_if_gone()

    def _wait(self, seconds: float) -> None:
        self._patience = self._clock.call_at(self._clock.now() + seconds, self._patience_ran_out)

    def _stop_waiting(self) -> None:
        if self._patience:
            self._patience.cancel()
            self._patience = None
        self._time_absence()

    def _patience_ran_out(self) -> None:
        wait_ms, total_ms = self._human_limits.wait_ms, self._human_limits.total_ms
        if not self.started_up.done():
            self._forfeit_now("never_joined", f"nobody took the seat within {_seconds(wait_ms)}")
        elif self._total_left < wait_ms / 1000:
            self._forfeit_now("abandoned", f"the player took over {_seconds(total_ms)} in all")
        else:
            self._forfeit_now("abandoned", f"the player did not move within {_seconds(wait_ms)}")

    def _time_absence(self) -> None:
        """Run the grace while, and only while, a turn is open and the person has no stream."""
        is_missed = bool(self._turn or self._shown) and not self.connected
        if is_missed and not self._absence:
            until = self._clock.now() + self._human_limits.grace_ms / 1000
            self._absence = self._clock.call_at(until, self._grace_ran_out)
        elif self._absence and not is_missed:
            self._absence.cancel()
            self._absence = None

    def _grace_ran_out(self) -> None:
        grace = _seconds(self._human_limits.grace_ms)
        self._forfeit_now("abandoned", f"the player was gone for over {grace}")


def _seconds(ms: int) -> str:
    return f"{ms / 1000:,g} s"

"""Times one seat's bot by the wall clock: its start-up, deadlines, reconnections and CPU wait."""

import asyncio
from dataclasses import dataclass
from functools import partial

from msgspec import Raw
from msgspec.structs import replace

from leitai.v1 import seat_pb2 as pb
from leitai.v1.referee_pb2 import CpuWait
from leitai_core.game.manifests import Orders
from leitai_core.game.match_settings import refund_seconds
from leitai_core.match.replay import SeatRecord, Turn
from leitai_referee.clocks import Clock, Timer
from leitai_referee.cpu_wait import CpuWaitMeter
from leitai_referee.delivery import Delivery, Outbox, TurnRequest
from leitai_referee.seat_rules import Seat

SILENCE_SECONDS = 60.0
GRACE_SECONDS = 30.0
STARVED_SHARE = 0.2
"""A missed turn counts as starved if its bot waited for the CPU for this much of it."""


@dataclass(slots=True)
class OpenTurn:
    request: TurnRequest
    asked_at: float
    record: Turn
    over: asyncio.Future[Turn]
    deadline: Timer
    stray_tick: int | None = None
    """The wrong, earlier tick that the bot answered when only this one was outstanding."""
    refunded: float = 0.0
    is_answered: bool = False
    """The bot answered late, and the ruling is waiting for the measurement of its CPU wait."""

    def postpone(self, seconds: float) -> None:
        self.asked_at += seconds
        self.request.due += seconds
        self.request.last_chance += seconds


@dataclass(slots=True)
class _ShownView:
    """A view from before a fork, which the bot has yet to answer."""

    tick: int
    over: asyncio.Future[None]
    deadline: Timer


class WallClockSeat(Seat):
    """Driven by events and an injected clock. A turn is over by its deadline at the latest."""

    def __init__(
        self,
        start: pb.Start,
        clock: Clock,
        orders: Orders | None = None,
        *,
        is_remote: bool = False,
        meter: CpuWaitMeter | None = None,
        first_tick: int = 0,
    ) -> None:
        super().__init__(start, orders, first_tick)
        self.grace_used = 0.0
        self._clock = clock
        self._meter = meter
        self._delivery = Delivery(start, clock)
        self._is_remote = is_remote
        self._grace = GRACE_SECONDS if is_remote and not start.realtime else 0.0
        self._joined = False
        self._exited = False
        self._silent = False
        self._turn: OpenTurn | None = None
        self._shown: _ShownView | None = None
        self._allowance: Timer | None = None
        self._silence: Timer | None = None

    @property
    def connected(self) -> bool:
        return self._delivery.connected

    @property
    def _awaited(self) -> OpenTurn | None:
        """The open turn, if it has yet to be answered."""
        return None if self._turn is None or self._turn.is_answered else self._turn

    # Events from the bot's process.

    def bot_started(self) -> None:
        if self._allowance is None:
            until = self._clock.now() + self._limits.startup_ms / 1000
            self._allowance = self._clock.call_at(until, partial(self._allowance_ran_out, until))
            if self._meter:
                self._meter.restart()

    def bot_exited(self) -> None:
        self._exited = True
        self._forfeit_if_gone()

    # Events from the bot's stream.

    def join(self, outbox: Outbox) -> None:
        self._joined = True
        self.bot_started()
        self._heard()
        if self._grace and (turn := self._awaited):
            self._use_grace(turn)
        self._delivery.connect(outbox)

    def leave(self, outbox: Outbox) -> None:
        self._delivery.disconnect(outbox)
        if self._is_remote and not (self.connected or self._delivery.has_begun):
            self._start_up_again()
        self._forfeit_if_gone()

    def act(self, action: pb.Action) -> bool:
        """Take an action, and say whether it answered the open turn."""
        self.ready()
        if self._shown:
            return self._answer_shown(self._shown, action)
        self._heard()
        turn = self._awaited
        answers = turn is not None and action.tick >= turn.request.tick
        if turn and answers:
            self._take(turn, action)
        elif turn and self._delivery.caught_up:
            turn.stray_tick = action.tick
        self._delivery.answered()
        return answers

    def unreadable(self, why: str) -> None:
        self._heard()
        self._stop_showing()
        if turn := self._awaited:
            self._strike_unreadable(turn.record, turn.request.tick, why)
            self._close(turn, self._clock.now())
        self._delivery.answered()

    def resign(self) -> None:
        """Ignore it: only a person may resign."""

    # Calls from the match.

    def _open_turn(
        self, tick: int, game_ms: int, view: Raw, record: Turn, over: asyncio.Future[Turn]
    ) -> None:
        if self._meter:
            self._meter.restart()
        now = self._clock.now()
        request = self._request(tick, game_ms, view, now)
        deadline = self._clock.call_at(request.last_chance, self._time_ran_out)
        self._turn = OpenTurn(request, now, record, over, deadline)
        self._delivery.ask(request, now)
        self._forfeit_if_gone()

    def _show(self, tick: int, game_ms: int, view: Raw, over: asyncio.Future[None]) -> None:
        now = self._clock.now()
        self._shown = _ShownView(tick, over, self._wait_for_shown())
        self._delivery.ask(self._request(tick, game_ms, view, now), now)
        self._forfeit_if_gone()

    def completed(self, record: SeatRecord) -> SeatRecord:
        return replace(super().completed(record), grace_used_ms=round(self.grace_used * 1000))

    def end(self, end: pb.End) -> None:
        deadlines = [each.deadline for each in (self._turn, self._shown) if each]
        for timer in (self._allowance, self._silence, *deadlines):
            if timer:
                timer.cancel()
        # Break the reference cycles, or the notes would stay until a full garbage collection.
        self._turn = self._shown = self._allowance = self._silence = None
        self.ready()
        self._delivery.end(end)

    # The views from before a fork.

    def _answer_shown(self, shown: _ShownView, action: pb.Action) -> bool:
        # With no strikes here, a bot that only ever answers old ticks must count as silent.
        if answers := action.tick >= shown.tick:
            self._heard()
            self._stop_showing()
        self._delivery.answered()
        return answers

    def _wait_for_shown(self) -> Timer:
        """Wait far longer than for a turn, so that even a slow bot sees every view."""
        allowed_ms = self._limits.turn_ms + self.bank_us / 1000 + self._limits.startup_ms
        return self._clock.call_at(self._clock.now() + allowed_ms / 1000, self._shown_ran_out)

    def _shown_ran_out(self) -> None:
        assert self._shown is not None
        self._time_silence()
        if self._exited:
            self._forfeit_now("exited")
        elif self.connected:
            self._stop_showing()
            self._delivery.stop_holding()
        else:
            self._shown.deadline = self._wait_for_shown()

    def _stop_showing(self) -> None:
        shown, self._shown = self._shown, None
        if shown:
            shown.deadline.cancel()
            self._delivery.withdraw()
            if not shown.over.cancelled():
                shown.over.set_result(None)

    # The rulings.

    def _take(self, turn: OpenTurn, action: pb.Action) -> None:
        came_at = self._clock.now()
        is_prompt = came_at <= turn.request.due and not turn.refunded
        if is_prompt or self._meter is None or self._limits.realtime:
            return self._rule_on(turn, action, came_at)

        def judge(wait: CpuWait) -> None:
            if self._turn is turn:
                self._refund(turn, wait, came_at)
                self._rule_on(turn, action, came_at)

        turn.is_answered = True
        turn.deadline.cancel()
        self._delivery.withdraw()
        return self._meter.read(judge, has_answered=True)

    def _rule_on(self, turn: OpenTurn, action: pb.Action, came_at: float) -> None:
        if came_at > turn.request.last_chance:
            return self._miss(turn)
        self._judge(turn.request, turn.record, action)
        return self._close(turn, came_at)

    def _time_ran_out(self) -> None:
        turn = self._turn
        assert turn is not None
        if self._meter is None or self._limits.realtime:
            return self._miss(turn)
        overdue_at = max(self._clock.now(), turn.request.last_chance)

        def judge(wait: CpuWait) -> None:
            if self._awaited is turn:
                self._refund(turn, wait, overdue_at)
                if turn.request.last_chance > overdue_at:
                    self._set_deadline(turn)
                else:
                    self._miss(turn)

        return self._meter.read(judge)

    def _refund(self, turn: OpenTurn, wait: CpuWait, until: float) -> None:
        """Refund the bot's CPU wait by moving the turn's deadlines, counting only up to `until`."""
        owed = refund_seconds(wait)
        seconds = max(0, min(owed - turn.refunded, until - turn.asked_at))
        turn.refunded += seconds
        turn.postpone(seconds)
        if until >= turn.request.last_chance:
            self._note_if_starved(wait, owed)

    def _note_if_starved(self, wait: CpuWait, refunded: float = 0.0) -> None:
        allowed_ms = self._limits.turn_ms or self.bank_us / 1000
        self.starved += wait.seconds - refunded > STARVED_SHARE * allowed_ms / 1000

    def _miss(self, turn: OpenTurn) -> None:
        if self._meter and self._limits.realtime:
            self._meter.read(self._note_if_starved)
        if self._exited:
            return self._forfeit_now("exited")
        if self._grace and not self.connected:
            return self._wait_for_return(turn)
        if not turn.is_answered:
            self._time_silence()
        if turn.stray_tick is not None:
            return self._strike_and_close(turn, "wrong_tick", f"it answered tick {turn.stray_tick}")
        if not self.connected:
            return self._strike_and_close(turn, "disconnected", "it was not connected")
        if self._delivery.withheld:
            why = "it had yet to answer an earlier tick, and so was not sent this one"
            return self._strike_and_close(turn, "timeout", why)
        allowed_ms = (turn.request.last_chance - turn.asked_at) * 1000
        return self._strike_and_close(
            turn, "timeout", f"it did not answer within {allowed_ms:,.0f} ms"
        )

    def _wait_for_return(self, turn: OpenTurn) -> None:
        until = turn.asked_at + self._grace
        turn.deadline = self._clock.call_at(until, lambda: self._use_grace(turn))

    def _use_grace(self, turn: OpenTurn) -> None:
        """Restart a reconnected bot's turn, charging the time already spent to its grace period."""
        seconds = min(self._grace, self._clock.now() - turn.asked_at)
        self._grace = round(self._grace - seconds, 6)
        self.grace_used += seconds
        turn.postpone(seconds)
        self._set_deadline(turn)

    def _set_deadline(self, turn: OpenTurn) -> None:
        turn.deadline.cancel()
        turn.deadline = self._clock.call_at(turn.request.last_chance, self._time_ran_out)

    def _start_up_again(self) -> None:
        if self._allowance:
            self._allowance.cancel()
            self._allowance = None
        if self.started_up.done():
            self.started_up = asyncio.get_running_loop().create_future()

    def _strike_and_close(self, turn: OpenTurn, cause: str, why: str) -> None:
        self._strike_late(turn.record, turn.request.tick, cause, why)
        self._close(turn, self._clock.now())

    def _close(self, turn: OpenTurn, at: float) -> None:
        self._charge(turn.record, round((min(at, turn.request.last_chance) - turn.asked_at) * 1e6))
        turn.deadline.cancel()
        self._turn = None
        self._delivery.withdraw()
        if not turn.over.cancelled():
            turn.over.set_result(turn.record)

    def _forfeit_if_gone(self) -> None:
        """Forfeit a bot that has exited or gone silent, but only once the match waits for it."""
        if self._awaited is None and self._shown is None and self.started_up.done():
            return
        # An exit counts once the stream has closed too: a last action may still be in it.
        if self._exited and not self.connected:
            self._forfeit_now("exited")
        elif self._silent:
            self._forfeit_now("silent")

    def _forfeit_now(self, cause: str, detail: str | None = None) -> None:
        self._forfeit(cause, self._turn.request.tick if self._turn else 0, detail)
        self._stop_showing()
        if self._turn:
            self._close(self._turn, self._clock.now())

    def _allowance_ran_out(self, until: float) -> None:
        """Handle the end of the start-up time. `until` is its end before any refund of CPU wait."""
        if self._meter is None or self.started_up.done():
            return self._end_start_up()
        overdue_at = self._clock.now()

        def judge(wait: CpuWait) -> None:
            owed = refund_seconds(wait)
            if until + owed > overdue_at and not self.started_up.done():
                again = partial(self._allowance_ran_out, until)
                self._allowance = self._clock.call_at(until + owed, again)
                return
            if not self._joined:
                self._note_if_starved(wait, owed)
            self._end_start_up()

        return self._meter.read(judge)

    def _end_start_up(self) -> None:
        if not self._joined and not self.forfeit:
            self._forfeit_now("never_joined")
        self.ready()

    def _time_silence(self) -> None:
        if self._silence is None:
            until = self._clock.now() + SILENCE_SECONDS
            self._silence = self._clock.call_at(until, self._fell_silent)

    def _fell_silent(self) -> None:
        self._silent = True
        self._forfeit_if_gone()

    def _heard(self) -> None:
        self._silent = False
        if self._silence:
            self._silence.cancel()
            self._silence = None

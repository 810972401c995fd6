"""The rules for one seat that hold on any clock: order checks, the time bank, strikes, forfeits."""

import abc
import asyncio
from collections import Counter
from collections.abc import Sequence

import msgspec
from msgspec import Raw
from msgspec.structs import replace

from leitai.v1 import seat_pb2 as pb
from leitai_core.digests import digest_of
from leitai_core.game.actions import MAX_MESSAGE_BYTES, BadActionError
from leitai_core.game.manifests import Orders
from leitai_core.match.forfeits import ILLEGAL_MOVE, NO_MOVE, OUT_OF_TIME
from leitai_core.match.legal_moves import move_fault
from leitai_core.match.order_limits import OrderCheck, Refused, admit
from leitai_core.match.record_budget import RecordBudget, RecordUsage
from leitai_core.match.replay import NO_ACTION, SeatRecord, Turn
from leitai_core.match.time_banks import bank_after
from leitai_referee import metrics
from leitai_referee.delivery import TurnRequest

_MAX_FATAL_ACTIONS = 3
_MAX_REASONS = 50


class Seat(abc.ABC):
    """A state machine that never waits or does I/O. A subclass reaches the bot, and times it."""

    def __init__(self, start: pb.Start, orders: Orders | None, first_tick: int) -> None:
        """`first_tick` is 0, or in a fork the first tick that this bot plays."""
        self.started_up: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self.turns = 0
        self.strikes = 0
        self.starved = 0
        self.last_strike = ""
        self.forfeit: str | None = None
        self.forfeit_tick: int | None = None
        self.forfeit_detail: str | None = None
        self.bank_us = start.time_bank_ms * 1000
        self.shown_banks_us: Sequence[int] = ()
        """Every seat's bank as the tick begins, if the bot is told them."""
        self.refused_counts: Counter[str] = Counter()
        self.usage = RecordUsage(RecordBudget.of(start.players, start.max_turns))
        self._limits = start
        self._first_tick = first_tick
        self._orders = OrderCheck(orders) if orders else None
        self._refused: Refused | None = None
        self._fatal_actions = 0

    @property
    @abc.abstractmethod
    def connected(self) -> bool: ...

    @abc.abstractmethod
    def end(self, end: pb.End) -> None: ...

    @abc.abstractmethod
    def _open_turn(
        self, tick: int, game_ms: int, view: Raw, record: Turn, over: asyncio.Future[Turn]
    ) -> None:
        """Ask the bot. Once the turn has been ruled on, resolve `over` with `record`."""

    @abc.abstractmethod
    def _show(self, tick: int, game_ms: int, view: Raw, over: asyncio.Future[None]) -> None:
        """Send the bot a view whose answer does not count. Resolve `over` when it is through."""

    def show(self, tick: int, game_ms: int, view: Raw) -> asyncio.Future[None]:
        """Show the bot a view from before a fork. That costs it no strike and no time."""
        over: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        if self.forfeit:
            over.set_result(None)
        else:
            self._show(tick, game_ms, view, over)
        return over

    def take_over(self, tick: int, game_ms: int, view: Raw, turn: Turn) -> None:
        """Count the orders and any strike of a turn from before a fork against the seat."""
        self._refused = turn.refused
        if turn.refused:
            self.usage.add_refused(turn.refused)
        if turn.action_digest:
            self.usage.add_action(bytes(turn.action))
            if self._orders:
                self._orders.check(msgspec.json.decode(turn.action), view, game_ms)
        if turn.strike:
            self.strikes += 1
            self.last_strike = f"on tick {tick}, before the fork, the seat got one ({turn.strike})"

    def stay_out(self, record: SeatRecord) -> None:
        """Take over a forfeit from before a fork."""
        self.forfeit, self.forfeit_tick = record.forfeit, record.forfeit_tick
        self.ready()

    def ask(self, tick: int, game_ms: int, view: Raw) -> asyncio.Future[Turn]:
        over: asyncio.Future[Turn] = asyncio.get_running_loop().create_future()
        record = Turn(view_digest=digest_of(memoryview(view)))
        if self.forfeit:
            over.set_result(record)
        else:
            self.turns += 1
            self._open_turn(tick, game_ms, view, record, over)
        return over

    def ready(self) -> None:
        if not self.started_up.done():
            self.started_up.set_result(None)

    def strike_fatal_action(self, tick: int, turn: Turn, code: str) -> None:
        """Undo an action that made the game fail. Each costs extra calls, so allow few."""
        turn.replace_action(NO_ACTION)
        self._strike(turn, tick, "bad_action", f"its action made the game fail ({code})")
        self._fatal_actions += 1
        if self._fatal_actions == _MAX_FATAL_ACTIONS:
            self._forfeit("strikes", tick)

    def count_refused(self, reasons: list[str]) -> None:
        """Count orders that the game's rules refused."""
        for reason in reasons:
            # Every status carries these, and a game might make each reason different.
            has_room = reason in self.refused_counts or len(self.refused_counts) < _MAX_REASONS
            self.refused_counts[reason if has_room else "OTHER"] += 1

    def completed(self, record: SeatRecord) -> SeatRecord:
        """Return the seat's record, with what has happened in the match filled in."""
        return replace(
            record,
            strikes=self.strikes,
            starved=self.starved,
            forfeit=self.forfeit,
            forfeit_tick=self.forfeit_tick,
            forfeit_detail=self.forfeit_detail,
        )

    @property
    def _has_time_control(self) -> bool:
        return self._limits.turn_ms == 0 and not self._limits.untimed

    @property
    def _loses_if_late(self) -> bool:
        return self._has_time_control or self._limits.illegal_move_loses

    def _request(self, tick: int, game_ms: int, view: Raw, now: float) -> TurnRequest:
        due = now + self._limits.turn_ms / 1000
        last_chance = due + self.bank_us / 1e6
        refused, self._refused = self._refused, None
        status = self.shown_banks_us, self._limits.seat, self.strikes
        return TurnRequest(tick, game_ms, str(view, "utf-8"), due, last_chance, refused, *status)

    def _judge(self, request: TurnRequest, record: Turn, action: pb.Action) -> None:
        """Rule on an action that came in time."""
        tick = request.tick
        if action.tick != tick:
            return self._strike(record, tick, "wrong_tick", f"it answered tick {action.tick}")
        if (size := action.ByteSize()) > MAX_MESSAGE_BYTES:
            why = f"its message is {size:,} bytes, and may be {MAX_MESSAGE_BYTES:,}"
            return self._strike(record, tick, "bad_action", why)
        if notes := action.notes_json:
            self.usage.add_notes(tick, notes)
        encoded = b""
        if text := action.action_json:
            try:
                encoded = self._admit(text, request, record)
            except BadActionError as error:
                return self._strike(record, tick, "bad_action", f"its action was refused: {error}")
            if not self.usage.add_action(encoded):
                return self._forfeit("over_budget", tick)
        if self._limits.illegal_move_loses and (fault := move_fault(encoded, request.view)):
            if fault.cause == ILLEGAL_MOVE:
                record.illegal_action = Raw(encoded)
            return self._forfeit(fault.cause, tick, fault.detail)
        if encoded:
            record.action, record.action_digest = Raw(encoded), digest_of(encoded)
        return None

    def _admit(self, text: str, request: TurnRequest, record: Turn) -> bytes:
        max_bytes = self.usage.budget.one_action
        encoded, refused = admit(text, self._orders, request.view, request.game_ms, max_bytes)
        if refused:
            self._refused, record.refused = refused, self.usage.add_refused(refused)
            for reason, count in refused.counts.items():
                self.refused_counts[reason] += count
                metrics.REFUSED_ORDERS.labels(reason).inc(count)
        return encoded

    def _strike_unreadable(self, record: Turn, tick: int, why: str) -> None:
        self._strike(record, tick, "bad_action", f"its message cannot be read: {why[:200]}")

    def _strike_late(self, record: Turn, tick: int, cause: str, why: str) -> None:
        """Rule on a turn whose time ran out."""
        if self._loses_if_late:
            self._forfeit(OUT_OF_TIME, tick, why)
        self._strike(record, tick, cause, why)

    def _strike(self, record: Turn, tick: int, cause: str, why: str) -> None:
        record.strike = cause
        self.strikes += 1
        self.last_strike = f"on tick {tick} {why}"
        metrics.STRIKES.labels(cause).inc()
        if self._limits.illegal_move_loses:
            self._forfeit(NO_MOVE, tick, why)
        elif 0 < self._limits.strikes <= self.strikes:
            self._forfeit("strikes", tick)

    def _charge(self, record: Turn, time_us: int) -> None:
        record.time_us = time_us
        self.bank_us = bank_after(self.bank_us, time_us, self._limits)
        metrics.BOT_TIME.observe(time_us / 1e6)

    def _forfeit(self, cause: str, tick: int, detail: str | None = None) -> None:
        if not self.forfeit:
            self.forfeit, self.forfeit_tick = cause, max(tick, self._first_tick)
            self.forfeit_detail = detail
            metrics.FORFEITS.labels(cause).inc()
            self.ready()

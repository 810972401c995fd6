"""Times one seat's bot by the fuel that its runner reports. No real time is ever read."""

import asyncio
from collections.abc import Callable
from functools import partial

from msgspec import Raw
from msgspec.structs import replace

from leitai.v1 import seat_pb2 as pb
from leitai.v1.referee_pb2 import MeteredCall, MeteredReport
from leitai_core.game.manifests import Orders
from leitai_core.match.replay import SeatRecord, Turn
from leitai_core.match.stops import OUT_OF_TIME
from leitai_referee.delivery import TurnRequest
from leitai_referee.seat_rules import Seat

FORGIVEN_US = 5_000_000
"""How much lateness in a match costs only the late turns. The rest comes out of later ones."""
_MAX_CODE_LENGTH = 40


class MeteredSeat(Seat):
    def __init__(
        self,
        start: pb.Start,
        orders: Orders | None,
        send: Callable[[MeteredCall], None],
        first_tick: int = 0,
    ) -> None:
        """Each call that is given to `send` is to be answered with `report`. One is sent now."""
        super().__init__(start, orders, first_tick)
        self._send = send
        self._startup_us = 0
        self._stop: str | None = None
        self._overrun_us = 0
        """How much of the next turns a late start-up or answer has used."""
        self._forgivable_us = FORGIVEN_US
        self._on_report: Callable[[MeteredReport], None] | None = None
        self._call(pb.PlayResponse(start=start), start.startup_ms * 1000, self._end_start_up)

    @property
    def connected(self) -> bool:
        return self.started_up.done() and not self._stop

    def report(self, report: MeteredReport) -> None:
        on_report, self._on_report = self._on_report, None
        if on_report:
            self._stop = report.stop[:_MAX_CODE_LENGTH] or None
            on_report(report)

    def end(self, end: pb.End) -> None:
        self._on_report = None
        self.ready()

    def completed(self, record: SeatRecord) -> SeatRecord:
        return replace(super().completed(record), startup_us=self._startup_us, stop=self._stop)

    def _call(
        self, message: pb.PlayResponse, allowed_us: int, then: Callable[[MeteredReport], None]
    ) -> None:
        self._on_report = then
        self._send(MeteredCall(seat=self._limits.seat, message=message, allowed_us=allowed_us))

    def _end_start_up(self, report: MeteredReport) -> None:
        self._startup_us = report.time_us
        self._overrun_us = max(0, report.time_us - self._limits.startup_ms * 1000)
        if report.stop:
            self._forfeit("never_joined" if report.stop in OUT_OF_TIME else "exited", 0)
        self.ready()

    def _open_turn(
        self, tick: int, game_ms: int, view: Raw, record: Turn, over: asyncio.Future[Turn]
    ) -> None:
        request = self._request(tick, game_ms, view, now=0)
        left_us = max(0, self._allowed_us - self._overrun_us)
        close = partial(self._close, request, record, over)
        # As on the wall clock, a bot that is still busy misses any view but its first.
        if left_us or self.turns == 1:
            self._call(request.message(now=self._overrun_us / 1e6), left_us, close)
        else:
            close(MeteredReport())

    def _show(self, tick: int, game_ms: int, view: Raw, over: asyncio.Future[None]) -> None:
        def close(report: MeteredReport) -> None:
            if report.stop:
                self._forfeit("silent" if report.stop in OUT_OF_TIME else "exited", tick)
            if not over.cancelled():
                over.set_result(None)

        self._overrun_us = 0
        message = self._request(tick, game_ms, view, now=0).message(now=0)
        self._call(message, self._allowed_us + self._limits.startup_ms * 1000, close)

    @property
    def _allowed_us(self) -> int:
        return self._limits.turn_ms * 1000 + self.bank_us

    def _close(
        self, request: TurnRequest, record: Turn, over: asyncio.Future[Turn], report: MeteredReport
    ) -> None:
        tick, allowed_us = request.tick, self._allowed_us
        time_us = self._overrun_us + report.time_us
        late_us = max(0, time_us - allowed_us)
        self._overrun_us = max(0, late_us - self._forgivable_us)
        self._forgivable_us = max(0, self._forgivable_us - late_us)
        if report.stop and report.stop not in OUT_OF_TIME:
            self._forfeit("exited", tick)
        elif late_us or not report.HasField("answer"):
            if report.stop and not self._loses_if_late:
                self._forfeit("silent", tick)
            limit = f"{allowed_us / 1000:,.0f} ms"
            why = f"it took {time_us / 1000:,.1f} ms, and had {limit}"
            if not report.HasField("answer"):
                why = f"it did not answer within {limit}"
            self._strike_late(record, tick, "timeout", why)
            time_us = allowed_us
        elif report.answer.HasField("unreadable"):
            self._strike_unreadable(record, tick, report.answer.unreadable.why)
        else:
            self._judge(request, record, report.answer.action)
        self._charge(record, min(time_us, allowed_us))
        if not over.cancelled():
            over.set_result(record)

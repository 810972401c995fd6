"""Queues the messages for a seat's bot, and holds observations back while the bot is behind."""

import asyncio
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

from leitai.v1 import seat_pb2 as pb
from leitai_core.match.order_limits import Refused
from leitai_referee.clocks import Clock, Timer

HOLD_BACK_SECONDS = 1.0


@dataclass(slots=True)
class TurnRequest:
    """The observation and deadlines of one turn, as they are sent to a bot."""

    tick: int
    game_ms: int
    view: str
    due: float
    """When the turn's time limit passes."""
    last_chance: float
    """When the time bank is used up too."""
    refused: Refused | None
    """The orders that were dropped from the seat's last action."""
    banks_us: Sequence[int] = ()
    """Every seat's time bank as the turn opened, if the seats are told them."""
    seat: int = 0
    strikes: int = 0

    def message(self, now: float) -> pb.PlayResponse:
        observation = pb.Observation(
            tick=self.tick,
            game_ms=self.game_ms,
            deadline_ms=_whole_ms(self.due - now),
            bank_ms=_whole_ms(self.last_chance - max(now, self.due)),
            view_json=self.view,
            refused=self.refused.message() if self.refused else None,
            strikes=self.strikes,
        )
        if self.banks_us:
            observation.banks_ms.extend(_whole_ms(each / 1e6) for each in self.banks_us)
            observation.banks_ms[self.seat] = observation.bank_ms
        return pb.PlayResponse(observation=observation)


def _whole_ms(seconds: float) -> int:
    """Round via microseconds, as a replay stores them, so that `debug` gets the same result."""
    return max(0, round(round(seconds * 1e6) / 1000))


class Outbox:
    """Queues messages for one bot's stream. It never blocks or grows, even if nothing is read."""

    def __init__(self) -> None:
        self.closed: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self.replaced = False
        self._certain: deque[pb.PlayResponse] = deque()
        self._latest: pb.PlayResponse | None = None
        self._wake = asyncio.Event()

    def send(self, message: pb.PlayResponse) -> None:
        """Queue one of the few messages that must arrive."""
        self._certain.append(message)
        self._wake.set()

    def offer(self, message: pb.PlayResponse) -> None:
        """Queue a message, replacing any offered message that has not been written yet."""
        self._latest = message
        self._wake.set()

    def close(self, *, replaced: bool = False) -> None:
        self.replaced = replaced
        self._latest = None
        self.closed.set_result(None)
        self._wake.set()

    async def next(self) -> pb.PlayResponse | None:
        """Return the next message to write, or None once there will be no more."""
        while not (self._certain or self._latest or self.closed.done()):
            self._wake.clear()
            await self._wake.wait()
        if self._certain:
            return self._certain.popleft()
        message, self._latest = self._latest, None
        return message


class Delivery:
    """Holds observations back from a bot that is behind, so that none pile up in buffers."""

    def __init__(self, start: pb.Start, clock: Clock) -> None:
        self._start = start
        self._clock = clock
        self._outbox: Outbox | None = None
        self._first: TurnRequest | None = None
        self._open: TurnRequest | None = None
        self._open_was_sent = False
        self._unanswered = 0
        self._hold_until: float | None = None
        self._release: Timer | None = None

    @property
    def connected(self) -> bool:
        return self._outbox is not None

    @property
    def has_begun(self) -> bool:
        return self._first is not None

    @property
    def caught_up(self) -> bool:
        """Whether the open turn is the only one that the bot has yet to answer."""
        return self._open_was_sent and self._unanswered == 1

    @property
    def withheld(self) -> bool:
        """Whether the open turn has yet to be sent."""
        return not self._open_was_sent

    def connect(self, outbox: Outbox) -> None:
        if self._outbox:
            self._outbox.close(replaced=True)
        self._outbox = outbox
        outbox.send(pb.PlayResponse(start=self._start))
        self._open_was_sent, self._unanswered = False, 0
        if self._first and self._first is not self._open:
            outbox.send(self._first.message(self._first.last_chance))
            self._unanswered = 1
        self.stop_holding()

    def disconnect(self, outbox: Outbox) -> None:
        if outbox is self._outbox:
            self._outbox = None

    def ask(self, request: TurnRequest, now: float) -> None:
        self._first = self._first or request
        self._open, self._open_was_sent = request, False
        if self._hold_until is None or now >= self._hold_until:
            self._send(now)
        else:
            self._release = self._clock.call_at(self._hold_until, self.stop_holding)

    def answered(self) -> None:
        self._unanswered = max(0, self._unanswered - 1)
        self.stop_holding()

    def withdraw(self) -> None:
        """Drop the open turn's observation, since the turn is over."""
        self._open = None
        self._cancel_release()

    def end(self, end: pb.End) -> None:
        self.withdraw()
        if self._outbox:
            self._outbox.send(pb.PlayResponse(end=end))
            self._outbox.close()
            self._outbox = None

    def stop_holding(self) -> None:
        """Send the open turn now, or else the next one as soon as it is asked."""
        self._hold_until = None
        self._send(self._clock.now())

    def _send(self, now: float) -> None:
        if self._outbox is None or self._open is None or self._open_was_sent:
            return
        queue = self._outbox.send if self._open is self._first else self._outbox.offer
        queue(self._open.message(now))
        self._open_was_sent = True
        self._unanswered += 1
        self._hold_until = now + HOLD_BACK_SECONDS
        self._cancel_release()

    def _cancel_release(self) -> None:
        if self._release:
            self._release.cancel()
            self._release = None

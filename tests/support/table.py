"""One seat, with a clock that only the test moves."""

import asyncio

from msgspec import Raw

from leitai.v1 import seat_pb2 as pb
from leitai_referee.delivery import Outbox
from leitai_referee.wall_clock_seat import WallClockSeat
from tests.support.clock import ManualClock


class Table:
    def __init__(self, *, is_remote=False, meter=None, orders=None, first_tick=0, **limits):
        self.clock = ManualClock()
        usual = {"players": 2, "turn_ms": 100, "startup_ms": 10_000, "strikes": 5}
        start = pb.Start(**usual | limits)
        self.seat = WallClockSeat(
            start, self.clock, orders, is_remote=is_remote, meter=meter, first_tick=first_tick
        )

    def join(self, *, ready=True):
        self.outbox = Outbox()
        self.seat.join(self.outbox)
        if ready:
            self.seat.ready()
        return self

    def ask(self, tick, view=None):
        return self.seat.ask(tick, 0, Raw(view or b'{"at":%d}' % tick))

    def act(self, tick, action='"go"', **more):
        self.seat.act(pb.Action(tick=tick, action_json=action, **more))

    def miss(self, tick):
        turn = self.ask(tick)
        while not turn.done():
            self.clock.advance_to_next_timer()
        return turn.result()

    async def sent(self):
        """The observations written since the last look."""
        messages = []
        while True:
            taking = asyncio.create_task(self.outbox.next())
            await asyncio.sleep(0)
            if taking.cancel() or taking.result() is None:
                return [each.observation for each in messages if each.HasField("observation")]
            messages.append(taking.result())

    async def sent_ticks(self):
        return [observation.tick for observation in await self.sent()]

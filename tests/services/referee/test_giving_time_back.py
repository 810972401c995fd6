"""What a seat's clock does about its bot's wait for the CPU, on a clock that the test moves."""

from leitai.v1.referee_pb2 import CpuWait
from leitai_core.game.match_settings import MAX_REFUND_SECONDS
from tests.support.table import Table


class Meter:
    def __init__(self):
        self.readers = []

    def restart(self):
        pass

    def read(self, then, *, has_answered=False):
        self.readers.append(then)

    def answer(self, seconds, is_estimate=False):
        readers, self.readers = self.readers, []
        assert readers
        for then in readers:
            then(CpuWait(seconds=seconds, estimated=is_estimate))


def metered(**limits):
    meter = Meter()
    return Table(meter=meter, **limits), meter


async def test_a_turn_goes_on_for_as_long_as_its_bot_has_waited():
    table, meter = metered()
    turn = table.join().ask(0)
    table.clock.advance(0.1)
    meter.answer(0.08)
    table.clock.advance(0.05)
    table.act(0)
    meter.answer(0.11)
    assert (turn.result().strike, turn.result().time_us) == (None, 40_000)


async def test_it_is_missed_once_the_rest_of_the_time_is_used_up():
    table, meter = metered()
    turn = table.join().ask(0)
    table.clock.advance(0.1)
    meter.answer(0.05)
    table.clock.advance(0.051)
    meter.answer(0.05)
    assert (turn.result().strike, table.seat.starved) == ("timeout", 0)


async def test_a_late_answer_is_judged_by_when_it_came_even_if_its_bot_has_since_exited():
    table, meter = metered()
    turn = table.join().ask(0)
    table.clock.advance(0.15)
    table.act(0)
    table.seat.leave(table.outbox)
    table.seat.bot_exited()
    table.clock.advance(5)
    meter.answer(0.06)
    assert (bytes(turn.result().action), table.seat.forfeit) == (b'"go"', None)


async def test_a_wait_does_not_draw_on_the_bank():
    table, meter = metered(time_bank_ms=1000)
    table.join().ask(0)
    table.clock.advance(0.5)
    table.act(0)
    meter.answer(0.3)
    table.ask(1)
    assert (await table.sent())[-1].bank_ms == 900


async def test_a_prompt_answer_costs_no_measuring():
    table, meter = metered()
    turn = table.join().ask(0)
    table.act(0)
    assert (turn.done(), meter.readers) == (True, [])


async def test_start_up_is_given_its_time_back_too():
    table, meter = metered()
    table.seat.bot_started()
    table.clock.advance(10)
    meter.answer(8)
    table.clock.advance(7)
    assert not table.seat.started_up.done()
    table.clock.advance(1)
    meter.answer(8)
    assert table.seat.forfeit == "never_joined"


async def test_in_real_time_the_turn_is_missed_at_once_and_the_seat_is_called_starved():
    table, meter = metered(realtime=True)
    assert table.join().miss(0).strike == "timeout"
    meter.answer(0.06)
    table.miss(1)
    meter.answer(0.001)
    assert (table.seat.strikes, table.seat.starved) == (2, 1)


async def test_so_it_is_where_the_wait_is_only_estimated():
    table, meter = metered()
    turn = table.join().ask(0)
    table.clock.advance(0.1)
    meter.answer(0.09, is_estimate=True)
    assert (turn.result().strike, table.seat.starved) == ("timeout", 1)


async def test_a_bot_that_never_gets_the_cpu_does_not_hold_the_match_up_for_ever():
    table, meter = metered(startup_ms=10**6)
    turn = table.join().ask(0)
    while not turn.done():
        table.clock.advance(10)
        meter.answer(table.clock.now())
    assert table.clock.now() <= MAX_REFUND_SECONDS + 20
    assert table.seat.starved == 1

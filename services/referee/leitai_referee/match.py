"""The tick loop: plays one match, from the bots' start-up to its replay."""

import asyncio
import time
from collections.abc import Callable, Iterable
from typing import TypeVar

from msgspec import Raw

from leitai.v1.referee_pb2 import MeteredCall
from leitai_core.digests import digest_of
from leitai_core.errors import Blame, LeitaiError
from leitai_core.match.forfeits import too_few_remain
from leitai_core.match.replay import (
    REPLAY_CHANGED,
    Replay,
    SeatRecord,
    Turn,
    actions_of,
    is_random_opening,
)
from leitai_core.match.rule_refusals import RuleRefusals
from leitai_core.match.terms import Terms
from leitai_core.match.time_banks import TimeBanks
from leitai_core.match.verify import Fault, TickCheck
from leitai_core.match.wave import Standing, Wave
from leitai_referee import metrics
from leitai_referee.batches import Batches
from leitai_referee.clocks import Clock
from leitai_referee.cpu_wait import CpuWaitQueries, RunnerCpuWaitMeter
from leitai_referee.human_seat import HumanSeat
from leitai_referee.metered_seat import MeteredSeat
from leitai_referee.seat_rules import Seat
from leitai_referee.tick_pacing import Schedule
from leitai_referee.wall_clock_seat import WallClockSeat

_T = TypeVar("_T")


class Match:
    def __init__(self, terms: Terms, wave: Wave, clock: Clock, wall: Clock) -> None:
        settings = terms.settings
        self.terms = terms
        self._clock = clock
        at_once, count = terms.seats_at_once, len(terms.seats)
        self.batches = (
            Batches(at_once or count, count, clock) if at_once or terms.pauses_bots else None
        )
        clocks = self.batches.clocks if self.batches else [clock] * count
        self.cpu_waits = CpuWaitQueries()
        self.metered_calls: asyncio.Queue[MeteredCall] = asyncio.Queue()
        """The calls to send to the runner, whose reports go to the seats."""
        self.seats = [self._new_seat(number, clocks[number]) for number in range(count)]
        for number, record in terms.past.forfeited.items():
            self.seats[number].stay_out(record)
        self.ticks: list[list[Turn | None]] = []
        self.play_seconds = 0.0
        self._wave = wave
        key = settings.orders.refusals if settings.orders else None
        self._rule_refusals = RuleRefusals(key) if key else None
        self.deltas: list[Raw] = []
        self._schedule = Schedule(settings.tick_ms, wall) if settings.clock == "realtime" else None

    async def play(self) -> Replay:
        everyone = range(len(self.seats))
        if self.batches:
            for batch in self.batches.split(everyone):
                await self.batches.wake(batch)
                await self._start_up(batch)
        await self._start_up(everyone)
        began = time.perf_counter()
        await self._repeat_past()
        for tick in range(len(self.ticks), self.terms.max_turns):
            if self._wave.is_over or too_few_remain(self._forfeits()):
                break
            await self._play_tick(tick)
        self.play_seconds = time.perf_counter() - began
        await self.cpu_waits.settle()
        [standing] = await self._wave.standings()
        return self._replay(standing)

    def seat_records(self) -> list[SeatRecord]:
        blank, out = self.terms.seat_records(), self.terms.past.forfeited
        return [out.get(n) or seat.completed(blank[n]) for n, seat in enumerate(self.seats)]

    def _new_seat(self, number: int, clock: Clock) -> Seat:
        start, spec = self.terms.start_message(number), self.terms.seats[number]
        orders, first_tick = self.terms.settings.orders, len(self.terms.past.ticks)
        if spec.human:
            return HumanSeat(start, self._clock, orders, self.terms.human_limits, first_tick)
        if self.terms.settings.meter:
            return MeteredSeat(start, orders, self.metered_calls.put_nowait, first_tick)
        waits = (
            RunnerCpuWaitMeter(self.cpu_waits, number, clock, self.batches)
            if spec.measures_cpu_wait
            else None
        )
        return WallClockSeat(
            start, clock, orders, is_remote=spec.remote, meter=waits, first_tick=first_tick
        )

    async def _start_up(self, numbers: Iterable[int]) -> None:
        seats = [self.seats[number] for number in numbers]
        # A remote seat that leaves before the first tick is waited for again.
        while starting := [seat.started_up for seat in seats if not seat.started_up.done()]:
            await starting[0]

    async def _repeat_past(self) -> None:
        """Play a fork's earlier ticks as they were recorded, showing each bot its seat's views."""
        past, settings = self.terms.past, self.terms.settings
        check = TickCheck(len(self.seats), past.forks, settings)
        banks = TimeBanks(settings, past.forks, [seat.human for seat in self.terms.seats])
        for tick in range(len(past.ticks)):
            turns = past.turns(tick)
            if fault := check.fault(tick, turns, self._wave):
                raise _not_as_recorded(fault)
            if any(turns) and not is_random_opening(tick, past.forks, settings):
                if not too_few_remain(self._forfeits()):
                    await self._each_seat(Seat.show, tick)
                for number, view in self._wave.views[0].items():
                    turn = turns[number]
                    assert turn
                    self.seats[number].take_over(tick, tick * settings.step_ms, view, turn)
            banks.charge(tick, turns)
            for seat, bank_us in zip(self.seats, banks.left_us, strict=True):
                seat.bank_us = bank_us
            self.deltas += await self._wave.step(actions_of(turns))
            self.ticks.append(turns)

    async def _play_tick(self, tick: int) -> None:
        asked: dict[int, Turn] = {}
        if tick in self.terms.opening:
            asked = self._opening_turns(tick)
        elif self.terms.settings.asks_on(tick):
            if self._schedule:
                await self._schedule.wait(tick)
            asked = await self._each_seat(Seat.ask, tick)
        answered_at = time.perf_counter()
        turns = [asked.get(number) for number in range(len(self.seats))]
        self.deltas += await self._step(tick, turns)
        self.ticks.append(turns)
        if self._rule_refusals and tick not in self.terms.opening:
            refused = await self._rule_refusals.after_step(self._wave, actions_of(turns))
            for number, reasons in refused.items():
                self.seats[number].count_refused(reasons)
        metrics.TICKS.inc()
        metrics.TICK_OVERHEAD.observe(time.perf_counter() - answered_at)

    def _opening_turns(self, tick: int) -> dict[int, Turn]:
        """Return the turns of a tick of the random opening, for which no bot is asked."""
        views = self._wave.views[0] if self.terms.settings.asks_on(tick) else {}
        turns = {seat: Turn(view_digest=digest_of(memoryview(it))) for seat, it in views.items()}
        for seat, turn in turns.items():
            turn.replace_action(self.terms.opening[tick][seat])
        return turns

    async def _step(self, tick: int, turns: list[Turn | None]) -> list[Raw]:
        """Step the game. If an action makes it fail, strike that seat and step without it."""
        actions = actions_of(turns)
        try:
            return await self._wave.step(actions)
        except LeitaiError as error:
            if error.blame not in (Blame.CARTRIDGE, Blame.INPUT) or await self._wave.fails_on({}):
                raise
        for number, turn in enumerate(turns):
            alone = {number: actions[number]} if number in actions else None
            if turn and alone and (code := await self._wave.fails_on(alone)):
                self.seats[number].strike_fatal_action(tick, turn, code)
        return await self._wave.step(actions_of(turns))

    async def _each_seat(
        self, send: Callable[[Seat, int, int, Raw], asyncio.Future[_T]], tick: int
    ) -> dict[int, _T]:
        """Send each seat its view, if it has one, and wait for them all."""
        game_ms, views = tick * self.terms.settings.step_ms, self._wave.views[0]
        if self.terms.settings.shows_banks:
            banks_us = [seat.bank_us for seat in self.seats]
            for seat in self.seats:
                seat.shown_banks_us = banks_us
        outcomes: dict[int, _T] = {}
        for batch in self.batches.split(views) if self.batches else [list(views)]:
            if self.batches and (staying := [it for it in batch if not self.seats[it].forfeit]):
                await self.batches.wake(staying)
            # All are sent theirs before any is waited for: they think at the same time.
            sent = {each: send(self.seats[each], tick, game_ms, views[each]) for each in batch}
            outcomes |= {number: await outcome for number, outcome in sent.items()}
        return outcomes

    def _forfeits(self) -> list[int | None]:
        return [seat.forfeit_tick for seat in self.seats]

    def _replay(self, standing: Standing) -> Replay:
        slips = self._schedule.slips if self._schedule else []
        return self.terms.replay(standing, self.seat_records(), self.ticks, self.deltas, slips)


def _not_as_recorded(fault: Fault) -> LeitaiError:
    return LeitaiError(
        REPLAY_CHANGED,
        f"The replay does not play again as recorded ({fault}). If the fork has another "
        "max_turns, leave that out: the game may depend on it. Or else try `leitai verify`.",
    )

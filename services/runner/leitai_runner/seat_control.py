"""Acts on a referee's requests during a match, and reports what the bots' processes do."""

import abc
import asyncio
from collections.abc import Coroutine, Sequence
from typing import TYPE_CHECKING

import grpc

from leitai.v1 import referee_pb2 as pb
from leitai.v1.seat_pb2 import End
from leitai_common.rpc.client import write
from leitai_core.errors import Blame, LeitaiError
from leitai_runner.confinement import Process
from leitai_runner.processes.bot_group import BotGroup
from leitai_runner.processes.bot_process import Exit

if TYPE_CHECKING:
    from leitai_runner.metered.group import MeteredGroup

Call = grpc.aio.StreamStreamCall[pb.OpenMatchRequest, pb.OpenMatchResponse]


class Reporter(abc.ABC):
    """Writes the runner's side of an `OpenMatch` stream, once the match is open."""

    def __init__(self, call: Call) -> None:
        self.fault: asyncio.Future[tuple[int, Exception]] = asyncio.Future()
        """A seat at which the platform failed, and how. The referee is never told of it."""
        self._call = call
        self._outbox: asyncio.Queue[pb.OpenMatchRequest] = asyncio.Queue()
        self._tasks = {asyncio.create_task(self._send())}

    @abc.abstractmethod
    async def handle(self, response: pb.OpenMatchResponse) -> None: ...

    @abc.abstractmethod
    async def stop_bots(self, status: pb.MatchStatus) -> list[Exit]:
        """Stop the bots of a match that has ended, and return their exits by seat."""

    def close(self) -> None:
        for task in self._tasks:
            task.cancel()

    def _run(self, work: Coroutine[None, None, None]) -> None:
        self._tasks.add(task := asyncio.create_task(work))
        task.add_done_callback(self._tasks.discard)

    def _fail(self, seat: int, error: Exception) -> None:
        if not self.fault.done():
            self.fault.set_result((seat, error))

    async def _send(self) -> None:
        while True:
            request = await self._outbox.get()
            # Cancelling a write would cancel the whole call, and the replay with it.
            await asyncio.shield(write(self._call, request))


class ProcessReporter(Reporter):
    """Starts and pauses bots on the wall clock, and reports their starts, exits and CPU waits."""

    def __init__(self, call: Call, group: BotGroup, opened: pb.MatchOpened) -> None:
        super().__init__(call)
        self._group = group
        self._opened = opened
        self._bots: dict[int, Process] = {}
        self._start(() if group.at_once else range(len(group.programs)))

    def _start(self, seats: Sequence[int]) -> None:
        """Start the bots of those `seats` that are local and have not yet started."""
        for seat in seats:
            if seat not in self._bots and not self._group.programs[seat].is_remote:
                bot = self._group.start(seat, self._opened.bot_address, self._opened.tickets[seat])
                self._bots[seat] = bot
                self._run(self._report_start_and_exit(seat, bot))

    async def handle(self, response: pb.OpenMatchResponse) -> None:
        if response.HasField("batch"):
            await self._wake_only(response.batch.seats)
        elif response.HasField("cpu_wait_query"):
            self._run(self._answer(response.cpu_wait_query))
        elif response.status.state != pb.MATCH_STATE_ENDED:
            for number, seat in enumerate(response.status.seats):
                if seat.forfeit and number in self._bots:
                    self._bots[number].pause()

    async def stop_bots(self, status: pb.MatchStatus) -> list[Exit]:
        return await self._group.stop()

    async def _wake_only(self, seats: Sequence[int]) -> None:
        """Run only these seats' bots and pause the rest."""
        for seat, bot in self._bots.items():
            (bot.resume if seat in seats else bot.pause)()
        for bot in self._bots.values():
            await bot.settle()
        self._outbox.put_nowait(pb.OpenMatchRequest(batch_awake=pb.BatchAwake()))
        self._start(seats)

    async def _answer(self, query: pb.CpuWaitQuery) -> None:
        bot = self._bots.get(query.seat)
        answer = await bot.cpu_wait(query.since, query.answered_at) if bot else pb.CpuWait()
        if bot and query.pause:
            bot.pause()
        answer.id = query.id
        self._outbox.put_nowait(pb.OpenMatchRequest(cpu_wait=answer))

    async def _report_start_and_exit(self, seat: int, bot: Process) -> None:
        await bot.settle()
        self._outbox.put_nowait(pb.OpenMatchRequest(bot_started=pb.BotStarted(seat=seat)))
        try:
            (await asyncio.shield(bot.exited)).check_fault()
        except LeitaiError as error:
            return self._fail(seat, error)
        return self._outbox.put_nowait(pb.OpenMatchRequest(bot_exited=pb.BotExited(seat=seat)))


class MeteredReporter(Reporter):
    """Runs a metered bot for each of the referee's calls, and reports its answer and its time."""

    def __init__(self, call: Call, group: "MeteredGroup", opened: pb.MatchOpened) -> None:
        if opened.tickets and any(opened.tickets[seat] for seat in group.bots):
            message = "The referee is too old for metered matches. Upgrade it."
            raise LeitaiError("REFEREE_TOO_OLD", message, Blame.PLATFORM)
        super().__init__(call)
        self._group = group

    async def handle(self, response: pb.OpenMatchResponse) -> None:
        if response.HasField("metered_calls"):
            self._run(self._answer_all(response.metered_calls.calls))

    async def stop_bots(self, status: pb.MatchStatus) -> list[Exit]:
        ranks, scores = zip(*((seat.rank, seat.score) for seat in status.seats), strict=True)
        return await self._group.end(End(ranks=ranks, scores=scores, reason=status.reason))

    async def _answer_all(self, calls: Sequence[pb.MeteredCall]) -> None:
        reports = pb.MeteredReports(reports=await asyncio.gather(*map(self._answer, calls)))
        if not self.fault.done():
            self._outbox.put_nowait(pb.OpenMatchRequest(metered_reports=reports))

    async def _answer(self, call: pb.MeteredCall) -> pb.MeteredReport:
        report = pb.MeteredReport()
        try:
            report = await self._group.bots[call.seat].call(call.message, call.allowed_us)
        except Exception as error:
            self._fail(call.seat, error)
        report.seat = call.seat
        return report

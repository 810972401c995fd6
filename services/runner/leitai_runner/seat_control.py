"""Starts and pauses a match's bots, and reports their starts, exits and CPU waits to a referee."""

import asyncio
from collections.abc import Coroutine, Sequence

import grpc

from leitai.v1 import referee_pb2 as pb
from leitai_common.rpc.client import write
from leitai_runner.confinement import Process
from leitai_runner.processes.bot_group import BotGroup
from leitai_runner.processes.bot_process import Exit

Call = grpc.aio.StreamStreamCall[pb.OpenMatchRequest, pb.OpenMatchResponse]


class Reporter:
    """Writes the runner's side of an `OpenMatch` stream, once the match is open."""

    def __init__(self, call: Call, group: BotGroup, opened: pb.MatchOpened) -> None:
        self.fault: asyncio.Future[tuple[int, Exit]] = asyncio.Future()
        """The seat and exit of a bot whose sandbox failed. The referee is never told of it."""
        self._call = call
        self._group = group
        self._opened = opened
        self._bots: dict[int, Process] = {}
        self._outbox: asyncio.Queue[pb.OpenMatchRequest] = asyncio.Queue()
        self._tasks = {asyncio.create_task(self._send())}

    def start(self, seats: Sequence[int]) -> None:
        """Start the bots of those `seats` that are local and have not yet started."""
        for seat in seats:
            if seat not in self._bots and not self._group.programs[seat].is_remote:
                bot = self._group.start(seat, self._opened.bot_address, self._opened.tickets[seat])
                self._bots[seat] = bot
                self._run(self._report_start_and_exit(seat, bot))

    async def wake_only(self, seats: Sequence[int]) -> None:
        """Run only these seats' bots and pause the rest, for when seats outnumber cores."""
        for seat, bot in self._bots.items():
            (bot.resume if seat in seats else bot.pause)()
        for bot in self._bots.values():
            await bot.settle()
        self._outbox.put_nowait(pb.OpenMatchRequest(batch_awake=pb.BatchAwake()))
        self.start(seats)

    def pause(self, seat: int) -> None:
        if seat in self._bots:
            self._bots[seat].pause()

    def answer_cpu_wait(self, query: pb.CpuWaitQuery) -> None:
        self._run(self._answer(query))

    def close(self) -> None:
        for task in self._tasks:
            task.cancel()

    def _run(self, work: Coroutine[None, None, None]) -> None:
        self._tasks.add(task := asyncio.create_task(work))
        task.add_done_callback(self._tasks.discard)

    async def _answer(self, query: pb.CpuWaitQuery) -> None:
        bot = self._bots.get(query.seat)
        answer = await bot.cpu_wait(query.since) if bot else pb.CpuWait()
        answer.id = query.id
        self._outbox.put_nowait(pb.OpenMatchRequest(cpu_wait=answer))

    async def _report_start_and_exit(self, seat: int, bot: Process) -> None:
        await bot.settle()
        self._outbox.put_nowait(pb.OpenMatchRequest(bot_started=pb.BotStarted(seat=seat)))
        ended = await asyncio.shield(bot.exited)
        if not ended.fault:
            self._outbox.put_nowait(pb.OpenMatchRequest(bot_exited=pb.BotExited(seat=seat)))
        elif not self.fault.done():
            self.fault.set_result((seat, ended))

    async def _send(self) -> None:
        while True:
            request = await self._outbox.get()
            # Cancelling a write would cancel the whole call, and the replay with it.
            await asyncio.shield(write(self._call, request))

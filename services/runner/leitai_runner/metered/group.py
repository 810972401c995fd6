"""The bots of one metered match, and their logs."""

import asyncio
import contextlib
from collections.abc import Sequence
from pathlib import Path
from typing import Self

from leitai.v1 import referee_pb2 as pb
from leitai.v1.seat_pb2 import End
from leitai_core.bot_log import killed_line
from leitai_runner.bots.program import Program
from leitai_runner.metered.bot import MeteredBot
from leitai_runner.metered.host import MeteredHost
from leitai_runner.processes.bot_group import log_path
from leitai_runner.processes.bot_process import Exit


class MeteredGroup:
    """The counterpart of `BotGroup`. Its bots are loaded when the `async with` block begins."""

    def __init__(self, programs: Sequence[Program], logs: Path | None, host: MeteredHost) -> None:
        self.programs = programs
        self.bots: dict[int, MeteredBot] = {}
        """By seat. A person's seat has none."""
        self._logs = logs
        self._host = host

    def spec(self) -> pb.MatchSpec:
        seats = [pb.SeatSpec(remote=True, human=True)] * len(self.programs)
        for seat, bot in self.bots.items():
            seats[seat] = pb.SeatSpec(
                bot_digest=bot.loaded.digest,
                interpreter_digest=bot.loaded.interpreter_digest,
                script=Path(self.programs[seat].python_file or "").name,
            )
        return pb.MatchSpec(seats=seats, metered=True, meter=self._host.meter)

    async def __aenter__(self) -> Self:
        async with contextlib.AsyncExitStack() as stack:
            for seat, program in enumerate(self.programs):
                if program.is_human:
                    continue
                bot = self.bots[seat] = await stack.enter_async_context(self._host.bot(program))
                if self._logs:
                    self._logs.mkdir(parents=True, exist_ok=True)
                    log = stack.enter_context(log_path(self._logs, seat).open("wb", buffering=0))
                    bot.on_log = log.write
                    stack.callback(_log_stop, bot)
            self._cleanup = stack.pop_all()
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self._cleanup.aclose()

    async def end(self, end: End) -> list[Exit]:
        """Tell the bots the result, and return their exits."""
        # The result stands, whatever becomes of a worker now.
        await asyncio.gather(*(bot.end(end) for bot in self.bots.values()), return_exceptions=True)
        exits = {seat: bot.exit for seat, bot in self.bots.items()}
        return [exits.get(seat) or Exit(0, None, None, []) for seat in range(len(self.programs))]


def _log_stop(bot: MeteredBot) -> None:
    if bot.exit and bot.exit.breach:
        bot.on_log(killed_line(bot.exit.breach))

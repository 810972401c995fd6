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
        self.bots: list[MeteredBot] = []
        self._logs = logs
        self._host = host

    def spec(self) -> pb.MatchSpec:
        seats = [
            pb.SeatSpec(
                bot_digest=bot.loaded.digest,
                interpreter_digest=bot.loaded.interpreter_digest,
                script=Path(program.python_file or "").name,
            )
            for bot, program in zip(self.bots, self.programs, strict=True)
        ]
        return pb.MatchSpec(seats=seats, metered=True, meter=self._host.meter)

    async def __aenter__(self) -> Self:
        async with contextlib.AsyncExitStack() as stack:
            for seat, program in enumerate(self.programs):
                self.bots.append(bot := await stack.enter_async_context(self._host.bot(program)))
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
        await asyncio.gather(*(bot.end(end) for bot in self.bots), return_exceptions=True)
        return [bot.exit or Exit(0, None, None, []) for bot in self.bots]


def _log_stop(bot: MeteredBot) -> None:
    if bot.exit and bot.exit.breach:
        bot.on_log(killed_line(bot.exit.breach))

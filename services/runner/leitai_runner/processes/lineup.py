"""The bots of one match, as processes. However its block is left, none is left running."""

import asyncio
import contextlib
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Self

from leitai_runner.bots.program import Program
from leitai_runner.confinement import Confinement, Process
from leitai_runner.processes.bot_process import BotProcess, Exit

_SECONDS_TO_EXIT = 2
_NO_PROCESS = Exit(0, None, None, [])


def log_path(logs: Path, seat: int) -> Path:
    return logs / f"seat-{seat}.log"


class Lineup:
    def __init__(
        self,
        programs: Sequence[Program],
        logs: Path | None = None,
        confinement: Confinement | None = None,
    ) -> None:
        """Without a folder for `logs`, they are kept only until the block ends."""
        self.programs = programs
        self._scratch = tempfile.TemporaryDirectory(prefix="leitai-")
        self.logs = logs or Path(self._scratch.name)
        self.logs.mkdir(parents=True, exist_ok=True)
        self._confinement = confinement
        self._bots: dict[int, Process] = {}

    @property
    def at_once(self) -> int:
        """How many seats may think at a time, or 0 for all."""
        cores = self._confinement.at_once if self._confinement else 0
        return cores if cores < len(self.programs) else 0

    async def __aenter__(self) -> Self:
        async with contextlib.AsyncExitStack() as stack:
            stack.enter_context(self._scratch)
            if self._confinement:
                await stack.enter_async_context(self._confinement.ready(self.programs))
            stack.push_async_callback(self._kill)
            self._held = stack.pop_all()
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self._held.aclose()

    def warm_up(self) -> None:
        """Start the SDK's processes while the referee gets ready. No bot's own code runs yet."""
        for number, program in enumerate(self.programs):
            if program.starts_early and not self._confinement:
                self._bots[number] = BotProcess(program, log_path(self.logs, number), None)

    def seat(self, address: str, tickets: Sequence[str]) -> Mapping[int, Process]:
        """Gives the process of each seat that is not remote."""
        for number, (program, ticket) in enumerate(zip(self.programs, tickets, strict=True)):
            if not program.is_remote:
                self.start(number, address, ticket)
        return self._bots

    def start(self, number: int, address: str, ticket: str) -> Process:
        program, log = self.programs[number], log_path(self.logs, number)
        seat = {"LEITAI_ADDRESS": address, "LEITAI_TICKET": ticket}
        if isinstance(early := self._bots.get(number), BotProcess):
            early.give_seat(seat)
        elif self._confinement:
            self._bots[number] = self._confinement.start(number, program, log, address, ticket)
        else:
            self._bots[number] = BotProcess(program, log, seat)
        return self._bots[number]

    async def dismiss(self, seconds: float = _SECONDS_TO_EXIT) -> list[Exit]:
        """Give the bots a moment to exit by themselves, and then end them."""
        for bot in self._bots.values():
            bot.resume()
        if exits := [bot.exited for bot in self._bots.values()]:
            await asyncio.wait(exits, timeout=seconds)
        return await self._kill()

    async def _kill(self) -> list[Exit]:
        for bot in self._bots.values():
            bot.kill()
        exits = {number: await asyncio.shield(bot.exited) for number, bot in self._bots.items()}
        return [exits.get(number, _NO_PROCESS) for number in range(len(self.programs))]

"""The bots of one match, as processes. However its block is left, none is left running."""

import asyncio
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Self

from leitai_runner.process import BotProcess, Exit
from leitai_runner.programs import Program

_SECONDS_TO_EXIT = 2
_NO_PROCESS = Exit(0, None, None, [])


def log_path(logs: Path, seat: int) -> Path:
    return logs / f"seat-{seat}.log"


class Lineup:
    def __init__(self, programs: Sequence[Program], logs: Path | None = None) -> None:
        """Without a folder for `logs`, they are kept only until the block ends."""
        self.programs = programs
        self._scratch = tempfile.TemporaryDirectory(prefix="leitai-")
        self.logs = logs or Path(self._scratch.name)
        self.logs.mkdir(parents=True, exist_ok=True)
        self._bots: dict[int, BotProcess] = {}

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        with self._scratch:
            await self._kill()

    def warm_up(self) -> None:
        """Start the SDK's processes while the referee gets ready. No bot's own code runs yet."""
        for number, program in enumerate(self.programs):
            if program.starts_early:
                self._bots[number] = BotProcess(program, log_path(self.logs, number), None)

    def seat(self, address: str, tickets: Sequence[str]) -> Mapping[int, BotProcess]:
        """Gives the process of each seat that is not remote."""
        for number, (program, ticket) in enumerate(zip(self.programs, tickets, strict=True)):
            seat = {"LEITAI_ADDRESS": address, "LEITAI_TICKET": ticket}
            if number in self._bots:
                self._bots[number].give_seat(seat)
            elif not program.is_remote:
                self._bots[number] = BotProcess(program, log_path(self.logs, number), seat)
        return self._bots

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
        exits = {number: await bot.exited for number, bot in self._bots.items()}
        return [exits.get(number, _NO_PROCESS) for number in range(len(self.programs))]

"""The bots of one match, as processes. However its block is left, none is left running."""

import asyncio
from collections.abc import Sequence
from pathlib import Path
from typing import Self

from leitai_runner.process import BotProcess, Exit
from leitai_runner.programs import Program

_SECONDS_TO_EXIT = 2


def log_path(logs: Path, seat: int) -> Path:
    return logs / f"seat-{seat}.log"


class Lineup:
    def __init__(self, programs: Sequence[Program], logs: Path) -> None:
        self.programs = programs
        self._logs = logs
        self._bots: dict[int, BotProcess] = {}

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self._kill()

    def warm_up(self) -> None:
        """Start the SDK's processes while the referee gets ready. No bot's own code runs yet."""
        for number, program in enumerate(self.programs):
            if program.starts_early:
                self._bots[number] = BotProcess(program, log_path(self._logs, number), None)

    def seat(self, address: str, tickets: Sequence[str]) -> list[BotProcess]:
        for number, (program, ticket) in enumerate(zip(self.programs, tickets, strict=True)):
            seat = {"LEITAI_ADDRESS": address, "LEITAI_TICKET": ticket}
            if number in self._bots:
                self._bots[number].give_seat(seat)
            else:
                self._bots[number] = BotProcess(program, log_path(self._logs, number), seat)
        return [self._bots[number] for number in sorted(self._bots)]

    async def dismiss(self) -> list[Exit]:
        """Give the bots a moment to exit by themselves, and then end them."""
        for bot in self._bots.values():
            bot.resume()
        await asyncio.wait([bot.exited for bot in self._bots.values()], timeout=_SECONDS_TO_EXIT)
        return await self._kill()

    async def _kill(self) -> list[Exit]:
        for bot in self._bots.values():
            bot.kill()
        return [await self._bots[number].exited for number in sorted(self._bots)]

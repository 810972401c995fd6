"""Starts and stops the bot processes of one match, in sandboxes or not."""

import asyncio
import contextlib
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Self

from leitai.v1.referee_pb2 import MatchSpec, SeatSpec
from leitai_runner.bots.program import Program
from leitai_runner.confinement import Confinement, Process
from leitai_runner.processes.bot_process import BotProcess, Exit
from leitai_runner.processes.engine_code import with_engine_code
from leitai_runner.processes.launcher import Launcher

_SECONDS_TO_EXIT = 2
_NO_PROCESS = Exit(0, None, None, [])


def log_path(logs: Path, seat: int) -> Path:
    return logs / f"seat-{seat}.log"


class BotGroup:
    """The bots of one match, by seat. None is left running when the `async with` block ends."""

    def __init__(
        self,
        programs: Sequence[Program],
        logs: Path | None = None,
        confinement: Confinement | None = None,
        launcher: Launcher | None = None,
    ) -> None:
        """Without a folder for `logs`, they are deleted when the block ends.

        A `confinement` starts each bot in a sandbox. Otherwise a launcher starts them: pass one to
        share it between matches, which saves loading Python and the SDK for each.
        """
        self.programs = programs
        self._scratch = tempfile.TemporaryDirectory(prefix="leitai-")
        self.logs = logs or Path(self._scratch.name)
        self.logs.mkdir(parents=True, exist_ok=True)
        self._confinement = confinement
        self._shared_launcher = launcher
        self._bots: dict[int, Process] = {}

    @property
    def at_once(self) -> int:
        """How many seats may think at a time, or 0 for all."""
        cores = self._confinement.at_once if self._confinement else 0
        local = [seat for seat, program in enumerate(self.programs) if not program.is_remote]
        # A seat's core follows from its number.
        return cores if cores and len({seat % cores for seat in local}) < len(local) else 0

    def spec(self) -> MatchSpec:
        """Return the part of a match's spec that says how these bots are run."""
        seats = [
            SeatSpec(
                bot_digest=it.digest,
                remote=it.is_remote,
                human=it.is_human,
                measures_cpu_wait=not it.is_remote,
            )
            for it in self.programs
        ]
        return MatchSpec(seats=seats, seats_at_once=self.at_once, pauses_bots=True)

    async def __aenter__(self) -> Self:
        async with contextlib.AsyncExitStack() as stack:
            stack.enter_context(self._scratch)
            self._launcher = self._shared_launcher or await stack.enter_async_context(Launcher())
            if not self._confinement:
                # The SDK then loads while the caller starts a referee and opens the match.
                for program in self.programs:
                    if not program.is_remote:
                        self._launcher.warm_up(program)
            self.programs = [await with_engine_code(program) for program in self.programs]
            if self._confinement:
                await stack.enter_async_context(self._confinement.ready(self.programs))
            stack.push_async_callback(self._kill)
            self._cleanup = stack.pop_all()
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self._cleanup.aclose()

    def start(self, seat: int, address: str, ticket: str) -> Process:
        """Start a seat's bot, which joins the referee at `address` with `ticket`."""
        program, log = self.programs[seat], log_path(self.logs, seat)
        if self._confinement:
            self._bots[seat] = self._confinement.start(seat, program, log, address, ticket)
        else:
            variables = {"LEITAI_ADDRESS": address, "LEITAI_TICKET": ticket}
            self._bots[seat] = BotProcess(self._launcher, program, log, variables)
        return self._bots[seat]

    async def stop(self, seconds: float = _SECONDS_TO_EXIT) -> list[Exit]:
        """Give the bots `seconds` to exit, kill any that remain, and return the exits by seat."""
        for bot in self._bots.values():
            bot.resume()
        if exits := [bot.exited for bot in self._bots.values()]:
            await asyncio.wait(exits, timeout=seconds)
        return await self._kill()

    async def _kill(self) -> list[Exit]:
        for bot in self._bots.values():
            bot.kill()
        exits = {seat: await asyncio.shield(bot.exited) for seat, bot in self._bots.items()}
        return [exits.get(seat, _NO_PROCESS) for seat in range(len(self.programs))]

"""Starts unsandboxed bots."""

import dataclasses
import socket
import sys
from collections.abc import Mapping
from typing import Self

from leitai._framed import FRAMED_ADDRESS
from leitai_core.system.launch import Launch
from leitai_core.system.spawner import Spawner
from leitai_runner.bots.program import PLAYER, STDIO, Program
from leitai_runner.processes.environment import environment


class Launcher:
    """Every bot that it starts must have exited before the `async with` block ends."""

    def __init__(self, framed_address: str | None = None, *, is_timed: bool = True) -> None:
        """Python bots join the referee at `framed_address`, if there is one, and not by gRPC."""
        self._framed_address = framed_address
        self._is_timed = is_timed
        self._spawner = Spawner()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self._spawner.close()

    def warm_up(self, program: Program) -> None:
        """Load what `program` will need of Leitai's. None of the bot's own code runs yet."""
        self._spawner.warm_up(
            _own_module(program), lambda: environment(dataclasses.replace(program, folder=None))
        )

    async def launch(
        self, program: Program, variables: Mapping[str, str], control: socket.socket, log: int
    ) -> None:
        """Start a bot with extra `variables`, under a supervisor that gets these two files.

        Raises `OSError` if that fails through no fault of the bot.
        """
        self.warm_up(program)
        variables = {**environment(program), **variables}
        if self._framed_address and _own_module(program) == PLAYER[-1]:
            variables[FRAMED_ADDRESS] = self._framed_address
        launch = Launch(
            program.command,
            variables,
            program.folder,
            program.bridge_words,
            _own_module(program),
            self._is_timed,
        )
        await self._spawner.spawn(launch, control, log)


def _own_module(program: Program) -> str | None:
    """Return the module of Leitai's that the command runs, if it may be imported ahead of time."""
    for arguments in (PLAYER, STDIO):
        if program.command[: 1 + len(arguments)] == [sys.executable, *arguments]:
            return arguments[-1]
    return None

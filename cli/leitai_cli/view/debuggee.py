"""Runs the bot of `leitai debug` with no deadline: on the user's terminal, or metered."""

import contextlib
import sys
from collections.abc import AsyncIterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

from leitai.v1 import seat_pb2 as pb
from leitai_cli.output import say
from leitai_core.local.catalogue import Game
from leitai_core.text import plain
from leitai_runner.bots.build import build_all
from leitai_runner.bots.program import find_local_program
from leitai_runner.fake_referee import FakeReferee, open_fake_referee
from leitai_runner.processes.bot_process import Exit
from leitai_runner.processes.foreground import in_foreground

if TYPE_CHECKING:
    from leitai_runner.metered.bot import MeteredBot

_SECONDS_TO_EXIT = 2
_METERED_US = 60_000_000
"""What a metered bot is allowed beyond the match's limits, before it is taken to be stuck."""


class Debuggee(Protocol):
    name: str

    async def start(self, start: pb.Start) -> Exit | None:
        """Send `start`, and return the bot's exit if it has gone already."""

    async def ask(self, observation: pb.PlayResponse) -> pb.PlayRequest | Exit: ...

    async def end(self, end: pb.End) -> None: ...


@contextlib.asynccontextmanager
async def run_on_terminal(game: Game, bot: str, *, quiet: bool) -> AsyncIterator[Debuggee]:
    program = find_local_program(bot, game.release.cartridge, game.folder)
    await build_all([program], say)
    async with (
        open_fake_referee() as referee,
        in_foreground(program, referee.address, referee.ticket, quiet=quiet) as referee.exited,
    ):
        yield _Process(program.name, referee)


@contextlib.asynccontextmanager
async def run_metered(
    game: Game, name: str, memory_mib: int | None, *, quiet: bool
) -> AsyncIterator[Debuggee]:
    # Imported here, so that a bot on the wall clock does not wait for it.
    from leitai_cli.metering import MeteredBuilder

    def show(output: bytes) -> None:
        for line in output.decode(errors="replace").splitlines():
            print(plain(line), file=sys.stderr if quiet else sys.stdout, flush=True)

    builder = MeteredBuilder(game, memory_mib)
    async with builder.build([builder.find(name)]) as ([program], host), host.bot(program) as bot:
        bot.on_log = show
        yield _Metered(program.name, bot)


@dataclass
class _Process:
    name: str
    referee: FakeReferee

    async def start(self, start: pb.Start) -> Exit | None:
        """Wait for the bot to join. It need not answer with `ready`."""
        if await self.referee.receive_from_bot(None) is None:
            return self.referee.exited.result()
        self.referee.send_to_bot(pb.PlayResponse(start=start))
        return None

    async def ask(self, observation: pb.PlayResponse) -> pb.PlayRequest | Exit:
        self.referee.send_to_bot(observation)
        while (answer := await self.referee.receive_from_bot(None)) is not None:
            if answer.WhichOneof("message") in ("action", "unreadable"):
                return answer
        return self.referee.exited.result()

    async def end(self, end: pb.End) -> None:
        self.referee.send_to_bot(pb.PlayResponse(end=end))
        self.referee.send_to_bot(None)
        await self.referee.receive_from_bot(_SECONDS_TO_EXIT)


@dataclass
class _Metered:
    name: str
    bot: "MeteredBot"

    async def start(self, start: pb.Start) -> Exit | None:
        await self.bot.call(pb.PlayResponse(start=start), start.startup_ms * 1000 + _METERED_US)
        return self.bot.exit

    async def ask(self, observation: pb.PlayResponse) -> pb.PlayRequest | Exit:
        limit_ms = observation.observation.deadline_ms + observation.observation.bank_ms
        report = await self.bot.call(observation, limit_ms * 1000 + _METERED_US)
        silence = pb.PlayRequest(unreadable=pb.Unreadable(why="it does not answer"))
        return self.bot.exit or (report.answer if report.HasField("answer") else silence)

    async def end(self, end: pb.End) -> None:
        await self.bot.end(end)

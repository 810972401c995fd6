"""Asks a Python bot for its parameters, by loading its file wherever it is going to play."""

import dataclasses
from collections.abc import Iterable
from typing import TYPE_CHECKING, cast

import msgspec

from leitai._parameters import DESCRIBE, DESCRIPTION, Parameter
from leitai.v1.seat_pb2 import PlayResponse, Start
from leitai_core.errors import LeitaiError
from leitai_runner.bots.program import Program
from leitai_runner.confinement import Confinement, finish
from leitai_runner.diagnosis.causes import cause_of
from leitai_runner.groups import new_group
from leitai_runner.processes.bot_group import BotGroup, log_path
from leitai_runner.processes.bot_process import Exit

if TYPE_CHECKING:
    from leitai_runner.metered.host import MeteredHost

_LOAD_SECONDS = 60


class _Description(msgspec.Struct):
    parameters: dict[str, Parameter] = {}
    error: str = ""


async def check_parameters(
    programs: Iterable[Program], host: "Confinement | MeteredHost | None"
) -> None:
    """Raise if a built bot, or its bridge, refuses a value that is set for it.

    A bot that fails in any other way is left to forfeit, as one with no parameters would.
    """
    given = (each for each in programs if each.may_set_parameters)
    for program in {(each.folder, *each.command): each for each in given}.values():
        await _describe(program, host)


async def read_parameters(
    program: Program, host: "Confinement | MeteredHost | None"
) -> dict[str, Parameter]:
    """Return a built bot's parameters. A value that is set for it counts as the default."""
    described = await _describe(program, host)
    if isinstance(described, Exit):
        message = f"{program.name} cannot be loaded: {cause_of(described)}."
        raise LeitaiError("BAD_BOT", f"{message} `leitai check` shows more.")
    return described


async def _describe(
    program: Program, host: "Confinement | MeteredHost | None"
) -> dict[str, Parameter] | Exit:
    ended, log = await _run(
        dataclasses.replace(program, command=[*program.command, DESCRIBE]), host
    )
    ended.check_fault()
    line = log.rpartition(f"\n{DESCRIPTION}".encode())[2].partition(b"\n")[0]
    try:
        description = msgspec.json.decode(line, type=_Description)
    except ValueError:
        return ended
    if description.error:
        raise LeitaiError("BAD_PARAMETER", f"{program.name}: {description.error[:2000]}")
    return description.parameters


async def _run(program: Program, host: "Confinement | MeteredHost | None") -> tuple[Exit, bytes]:
    async with new_group([program], None, host) as group:
        if not isinstance(group, BotGroup):
            bot = group.bots[0]
            await bot.call(PlayResponse(start=Start()), _LOAD_SECONDS * 10**6)
            return bot.exit or Exit(0, None, None, []), bytes(bot.log)
        # Imported only now, so that a match of bots without parameters does not wait for gRPC.
        from leitai_runner.fake_referee import open_fake_referee

        confinement = cast("Confinement | None", host)
        async with confinement.fake_referee() if confinement else open_fake_referee() as referee:
            ended = await finish(group.start(0, referee.address, referee.ticket), _LOAD_SECONDS)
        return ended, log_path(group.logs, 0).read_bytes()

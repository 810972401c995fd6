"""Parses `bot.toml`, which says how to build and run the bot in a folder."""

import re
import shlex
import tomllib
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from leitai._parameters import Value
from leitai_core.archives import BOT_TOML
from leitai_core.errors import LeitaiError
from leitai_core.files import read_text
from leitai_core.rejection import reject_bot
from leitai_core.system import commands

_SHELL_WORDS = {"&&", "||", "|", ";", "<", ">", ">>", "2>", "2>&1"}
_QUOTED = re.compile(r""" \\. | '[^']*' | "(?:\\.|[^"\\])*" """, re.VERBOSE | re.DOTALL)

Command = str | list[str]


class BotToml(Struct, frozen=True, forbid_unknown_fields=True):
    run: Command
    name: Annotated[str, Meta(min_length=1)] | None = None
    build: Command = []
    protocol: str | None = None
    runtime: str | None = None
    seat_options: dict[str, Any] = {}
    parameters: dict[str, Value] = {}


def read_bot_toml(folder: Path) -> tuple[Path, BotToml]:
    found = [path for path in folder.iterdir() if path.name.lower() == BOT_TOML]
    if len(found) != 1:
        raise bad_bot(
            f'{folder} must hold one {BOT_TOML}, with a line such as run = "./my-bot". '
            "`leitai new bot` writes a whole example."
        )
    return found[0], parse_bot_toml(read_text(found[0]), str(found[0]))


def parse_bot_toml(text: str, where: str) -> BotToml:
    try:
        return msgspec.convert(_lower_keys(tomllib.loads(text)), BotToml)
    except (ValueError, RecursionError) as error:
        keys = ", ".join(BotToml.__struct_fields__)
        raise reject_bot(f"{where}: {error}.", f"It is TOML, with the keys {keys}.") from None


def split_command(command: Command) -> list[str]:
    if "\0" in "".join(command):
        raise reject_bot(f"The command {command!r} holds a NUL.", "Take it out.")
    try:
        words = commands.split(command) if isinstance(command, str) else command
    except ValueError as error:
        raise reject_bot(
            f"Cannot split the command {command!r}: {error}.", "Check its quotes."
        ) from None
    if isinstance(command, str) and _SHELL_WORDS & set(_QUOTED.sub("_", command).split()):
        raise reject_bot(
            f"The command {command!r} needs a shell, and is run without one.",
            f"Write: sh -c {shlex.quote(command)}",
        )
    return words


def bad_bot(message: str) -> LeitaiError:
    return LeitaiError("BAD_BOT", message)


def _lower_keys(table: dict[str, Any]) -> dict[str, Any]:
    lowered = {key.lower(): value for key, value in table.items()}
    if len(lowered) < len(table):
        raise ValueError("two keys differ only in their case")
    return lowered

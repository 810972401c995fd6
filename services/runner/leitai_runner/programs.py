"""Turns what a user calls a bot into a command to run."""

import shlex
import shutil
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from leitai_common.digests import digest_of
from leitai_common.errors import LeitaiError
from leitai_common.manifests import Cartridge

IDLE = "idle"
_PLAYER = [sys.executable, "-P", "-m", "leitai._player"]
_MAX_NAME = 60


@dataclass(frozen=True)
class Program:
    name: str
    command: list[str]
    release: Path
    """The folder of the game's release, where the SDK finds the helper."""
    digest: str = ""
    seat_options: Mapping[str, object] = field(default_factory=dict)

    @property
    def starts_early(self) -> bool:
        """The SDK can do its imports before there is a seat, and then read one from its input."""
        return self.command[: len(_PLAYER)] == _PLAYER


def built_in_bots(cartridge: Cartridge) -> list[str]:
    return sorted({IDLE, *cartridge.extras.bots})


def find_program(bot: str, cartridge: Cartridge, release: Path) -> Program:
    if bot in cartridge.extras.bots:
        return _python_file(bot, release / cartridge.extras.bots[bot], release)
    if bot == IDLE:
        return Program(IDLE, _PLAYER, release)
    if bot.startswith("grpc:"):
        return _command(bot.removeprefix("grpc:"), release)
    path = Path(bot)
    if path.suffix.lower() != ".py":
        raise _bad_bot(
            f"{bot!r} is not a bot. Give one of {', '.join(built_in_bots(cartridge))}, "
            "a .py file, or grpc:COMMAND."
        )
    if not path.is_file():
        raise _bad_bot(f"There is no file {bot}. Check the path, and quote it if it has spaces.")
    return _python_file(path.stem, path.resolve(), release)


def _python_file(name: str, path: Path, release: Path) -> Program:
    return Program(_name(name), [*_PLAYER, str(path)], release, digest_of(path.read_bytes()))


def _command(text: str, release: Path) -> Program:
    try:
        command = shlex.split(text)
    except ValueError as error:
        raise _bad_bot(f"Cannot split the command {text!r}: {error}. Check its quotes.") from None
    if not command:
        raise _bad_bot("grpc: needs a command after it, such as grpc:./my-bot.")
    if shutil.which(command[0]) is None:
        raise _bad_bot(
            f"Cannot run {command[0]!r}. Check that it exists and is executable; "
            "a program in this folder needs ./ before its name."
        )
    # Replays are shared, so the name leaves out the folders of the user's machine.
    return Program(_name(" ".join(Path(word).name for word in command)), command, release)


def _name(text: str) -> str:
    """File names need not be valid Unicode, as names in a message must."""
    return text.encode(errors="replace").decode()[:_MAX_NAME]


def _bad_bot(message: str) -> LeitaiError:
    return LeitaiError("BAD_BOT", message)

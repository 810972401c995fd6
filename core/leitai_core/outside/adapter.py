"""Reads an adapter's folder: `engine.toml`, which says how to start it and what its games offer."""

import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Self

import msgspec
from msgspec import Meta, Struct

from leitai_core.errors import Blame, LeitaiError
from leitai_core.files import read_text
from leitai_core.game.manifests import Extras, check_keys

ENGINE_TOML = "engine.toml"
_Seconds = Annotated[float, Meta(gt=0, le=3600)]


class Settings(Struct, frozen=True, forbid_unknown_fields=True):
    """The contents of engine.toml."""

    command: Annotated[list[str], Meta(min_length=1)]
    many_games: bool = False
    """Whether its games are called ADAPTER/GAME."""
    start_seconds: _Seconds = 60
    step_seconds: _Seconds = 30
    bot_modules: list[str] = []
    """What its forward model imports. For a bundled adapter, the default runtime offers them."""
    about: dict[str, Any] = {}
    extras: dict[str, Any] = {}
    copy: dict[str, str] = {}
    """Maps a path in the release to the file or folder that is copied there."""

    def __post_init__(self) -> None:
        check_keys("extras", self.extras, Extras.__struct_fields__)


@dataclass(frozen=True)
class Adapter:
    """Its command runs with the user's rights, so its folder must never come from a download."""

    name: str
    folder: Path
    settings: Settings

    @classmethod
    def read(cls, name: str, folder: Path) -> Self:
        path = folder / ENGINE_TOML
        try:
            return cls(name, folder.resolve(), msgspec.toml.decode(read_text(path), type=Settings))
        except (msgspec.DecodeError, RecursionError) as error:
            raise LeitaiError("BAD_ADAPTER", f"Correct {path}: {error}.") from None

    @property
    def usage(self) -> str:
        """How a user names its game, or one of its games."""
        return f"{self.name}/NAME" if self.settings.many_games else self.name

    @property
    def command(self) -> list[str]:
        program, *arguments = self.settings.command
        return [sys.executable if program == "python" else program, *arguments]


def is_adapter(folder: Path) -> bool:
    """A cartridge is never one, whatever files of its own it has."""
    return (folder / ENGINE_TOML).is_file() and not any(folder.glob("cartridge.*"))


def adapter_name(game: str) -> str:
    """Return the part of a game's name that would name its adapter."""
    return game.partition("/")[0].lower()


def not_configured(game: str) -> LeitaiError:
    return LeitaiError(
        "ENGINE_NOT_CONFIGURED",
        f"{game} runs on an outside engine, whose adapter is not configured here. At home, add "
        f"its folder to games.toml. Give a cartridge host `--engine {adapter_name(game)}`.",
        Blame.PLATFORM,
    )

"""A game's source folder, and its two hand-written files."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec import Struct

_Parsed = TypeVar("_Parsed")


class BuildError(Exception):
    """The source cannot be made into a release."""


class BoardRecipe(Struct, frozen=True, forbid_unknown_fields=True):
    """A basic board's id, and the generator's arguments."""

    id: str
    seed: int
    players: int
    rows: int | None = None
    cols: int | None = None
    options: dict[str, str] = {}


class ReferenceCase(Struct, frozen=True, forbid_unknown_fields=True):
    """A match to play, and which of one seat's views to keep besides the first."""

    name: str
    board: str
    seed: int
    seat: int
    max_turns: int
    plays: str
    """The script's function from a view and a tick to that seat's action."""
    others_play: str
    keep: list[str]
    """The script's functions from a view to a merit. Each keeps the first of its best views."""


class Reference(Struct, frozen=True, forbid_unknown_fields=True):
    script: str
    cases: list[ReferenceCase]


class Recipe(Struct, frozen=True, forbid_unknown_fields=True):
    """cartridge.toml"""

    about: dict[str, Any]
    extras: dict[str, Any] = {}
    copy: dict[str, str] = {}
    """From a path in the release to the file or folder of the source that goes there."""
    boards: list[BoardRecipe] = []
    reference: Reference | None = None
    generator: str | None = None
    """A script whose `generated_files()` gives the text of source files, by path."""


class Plugin(Struct, frozen=True):
    """The keys of plugin.toml that the build reads."""

    name: str
    version: str
    component: str


@dataclass(frozen=True)
class Source:
    folder: Path
    plugin: Plugin
    plugin_document: dict[str, Any]
    recipe: Recipe

    @classmethod
    def read(cls, folder: Path) -> "Source":
        return cls(
            folder.resolve(),
            _parse(folder / "plugin.toml", Plugin),
            _parse(folder / "plugin.toml", dict[str, Any]),
            _parse(folder / "cartridge.toml", Recipe),
        )


def _parse(path: Path, shape: type[_Parsed]) -> _Parsed:
    try:
        return msgspec.toml.decode(path.read_bytes(), type=shape)
    except OSError as error:
        raise BuildError(f"Cannot read {path}: {error.strerror}. Name a game's folder.") from None
    except msgspec.DecodeError as error:
        raise BuildError(f"Correct {path}: {error}.") from None

"""Reads a game's source folder: its plugin.toml and its cartridge.toml."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta, Struct

from leitai_core.errors import LeitaiError
from leitai_core.files import read_text
from leitai_core.game.manifests import Extras, Policy, check_keys

_Parsed = TypeVar("_Parsed")


class BuildError(LeitaiError):
    """The source cannot be made into a release."""

    is_long = True

    def __init__(self, message: str) -> None:
        super().__init__("BUILD_FAILED", message)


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
    """The name of the script's function that plays `seat`, given a view and a tick."""
    others_play: str
    keep: list[str]
    """Names of script functions that score a view. The first best view of each is kept."""


class Reference(Struct, frozen=True, forbid_unknown_fields=True):
    script: str
    cases: list[ReferenceCase]


class Recipe(Struct, frozen=True, forbid_unknown_fields=True):
    """The contents of cartridge.toml."""

    about: dict[str, Any]
    extras: dict[str, Any] = {}
    policy: Policy | None = None
    copy: dict[str, str] = {}
    """Maps a path in the release to the source file or folder that is copied there."""
    boards: list[BoardRecipe] = []
    board_files: list[Annotated[str, Meta(pattern=r"^\w")]] = []
    """Glob patterns for the hand-written basic boards."""
    reference: Reference | None = None
    generator: str | None = None
    """A script whose `generated_files()` returns the text of source files, by path."""

    def __post_init__(self) -> None:
        check_keys("extras", self.extras, Extras.__struct_fields__)


class Plugin(Struct, frozen=True):
    """The keys of plugin.toml that the build reads."""

    name: Annotated[str, Meta(pattern=r"^[a-z][a-z0-9_.-]*\Z")]
    version: str
    component: Annotated[str, Meta(pattern=r"^\w[\w.-]*\Z")]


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
        return msgspec.toml.decode(read_text(path), type=shape)
    except OSError as error:
        raise BuildError(f"Cannot read {path}: {error.strerror}. Name a game's folder.") from None
    except msgspec.DecodeError as error:
        raise BuildError(f"Correct {path}: {error}.") from None

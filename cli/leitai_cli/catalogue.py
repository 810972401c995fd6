"""The games that this machine knows: those bundled, and those that games.toml adds."""

import os
import pkgutil
import sys
import tomllib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from leitai_cli.bundled import BUNDLED
from leitai_cli.release_files import downloaded, release_folder
from leitai_cli.released import RELEASED, released_engines
from leitai_common.digests import is_digest
from leitai_common.errors import Blame, LeitaiError
from leitai_common.files import read_text
from leitai_common.release import CARTRIDGE, Release

_GAMES_TOML = "games.toml"
_ROOT = 0


@dataclass(frozen=True)
class Game:
    name: str
    folder: Path
    release: Release
    released: Path | None = None

    def released_engines(self) -> Iterator[Release]:
        return released_engines(self.name, self.released) if self.released else iter(())

    def tool(self, name: str) -> Callable[..., Any]:
        """A function of the release's own Python, named as `module:function`."""
        sys.path.insert(0, str(self.folder / (self.release.cartridge.extras.python or ".")))
        function: Callable[..., Any] = pkgutil.resolve_name(name)
        return function


class _Added(msgspec.Struct, forbid_unknown_fields=True):
    path: str = ""
    url: str = ""
    sha256: str = ""
    released: str = ""

    def __post_init__(self) -> None:
        self.sha256 = self.sha256 and "sha256:" + self.sha256.strip().lower().removeprefix(
            "sha256:"
        )
        if bool(self.path) == bool(self.url) or bool(self.url) != is_digest(self.sha256):
            raise ValueError(
                "A game needs a `path`, or else a `url` and a `sha256` of 64 hex digits"
            )

    def folder(self, base: Path) -> Path:
        if self.url:
            return downloaded(self.url.strip(), self.sha256)
        return release_folder((base / Path(self.path).expanduser()).resolve())

    def released_folder(self, base: Path, folder: Path) -> Path | None:
        if not self.released:
            return folder.with_name(RELEASED) if folder.name == "dist" else None
        if not (named := base / Path(self.released).expanduser()).is_dir():
            raise _bad_games_toml(f"{named} is not a folder. Name one that holds earlier releases")
        return named


class _GamesToml(msgspec.Struct, forbid_unknown_fields=True):
    games: dict[str, _Added] = {}


def all_games() -> list[Game]:
    return [find_game(name) for name in game_names()]


def game_names() -> list[str]:
    return sorted(_places())


def find_game(name: str) -> Game:
    places, name = _places(), name.lower()
    if name not in places:
        raise LeitaiError(
            "GAME_UNKNOWN",
            f"There is no game {name!r}. Choose from: {', '.join(sorted(places))}. "
            + _how_to_add_games(),
            Blame.MISSING,
        )
    return _read(name, places[name])


def _places() -> dict[str, _Added]:
    bundled = BUNDLED.glob(f"cartridges/*/dist/{CARTRIDGE}")
    places = {path.parts[-3]: _Added(str(path.parent)) for path in bundled}
    for name, added in _added_games().items():
        if name.lower() in places:
            raise _bad_games_toml(f"there already is a game named {name}. Give yours another name")
        places[name.lower()] = added
    return places


def _added_games() -> dict[str, _Added]:
    if not (file := _games_toml()):
        return {}
    try:
        return msgspec.convert(tomllib.loads(read_text(file)), _GamesToml).games
    except (ValueError, RecursionError) as error:
        raise _bad_games_toml(f'{error}. Write [games.NAME], then path = "FOLDER"') from None


def _games_toml() -> Path | None:
    """The nearest that is trusted."""
    return next(filter(_is_trusted, _games_tomls()), None)


def _games_tomls() -> list[Path]:
    """Those in the working folder and above it, nearest first."""
    try:
        here = Path.cwd()
    except FileNotFoundError:
        return []
    files = (folder / _GAMES_TOML for folder in (here, *here.parents))
    # Unlike Path's, this passes over a folder that may not be searched.
    return [file for file in files if os.path.isfile(file)]  # noqa: PTH113


def _is_trusted(file: Path) -> bool:
    """A game's code runs as the user, and anyone can write in a folder above, such as /tmp."""
    owners = {file.lstat().st_uid, file.stat().st_uid, file.parent.stat().st_uid}
    return file.parent == Path.cwd() or owners <= {os.geteuid(), _ROOT}


def _how_to_add_games() -> str:
    nearest = next(iter(_games_tomls()), None)
    if nearest is None:
        return f"A {_GAMES_TOML} in the working folder, or above it, adds others."
    if _is_trusted(nearest):
        return f"Add others to {nearest}."
    return (
        f"{nearest} is ignored, as it or its folder is another user's, and a game runs code as "
        f"you. If you trust it, work in {nearest.parent}, or name its games in a file of your own."
    )


def _read(name: str, place: _Added) -> Game:
    file = _games_toml()
    base = file.parent if file else Path()
    folder = place.folder(base)
    release = Release.read(folder)
    if (actual := release.cartridge.game) != name:
        raise _bad_games_toml(f"{folder} is the game {actual}, not {name}. Write [games.{actual}]")
    return Game(name, folder, release, place.released_folder(base, folder))


def _bad_games_toml(why: str) -> LeitaiError:
    return LeitaiError("BAD_GAMES_TOML", f"{_games_toml()}: {why}.")

"""The games that this machine knows: those bundled, and those that games.toml adds."""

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

_GAMES_TOML = Path("games.toml")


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

    def folder(self) -> Path:
        if self.url:
            return downloaded(self.url.strip(), self.sha256)
        return release_folder(Path(self.path).expanduser().resolve())

    def released_folder(self, folder: Path) -> Path | None:
        if not self.released:
            return folder.with_name(RELEASED) if folder.name == "dist" else None
        if not (named := Path(self.released).expanduser()).is_dir():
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
            "A games.toml in the working folder adds others.",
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
    if not _GAMES_TOML.exists():
        return {}
    try:
        return msgspec.convert(tomllib.loads(read_text(_GAMES_TOML)), _GamesToml).games
    except (ValueError, RecursionError) as error:
        raise _bad_games_toml(f'{error}. Write [games.NAME], then path = "FOLDER"') from None


def _read(name: str, place: _Added) -> Game:
    folder = place.folder()
    release = Release.read(folder)
    if (actual := release.cartridge.game) != name:
        raise _bad_games_toml(f"{folder} is the game {actual}, not {name}. Write [games.{actual}]")
    return Game(name, folder, release, place.released_folder(folder))


def _bad_games_toml(why: str) -> LeitaiError:
    return LeitaiError("BAD_GAMES_TOML", f"{_GAMES_TOML}: {why}.")

"""The games that this machine knows: those bundled, and those that games.toml adds."""

import pkgutil
import sys
import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from leitai_cli.bundled import BUNDLED
from leitai_common.errors import Blame, LeitaiError
from leitai_common.files import read_text
from leitai_common.release import CARTRIDGE, Release

_GAMES_TOML = Path("games.toml")


@dataclass(frozen=True)
class Game:
    name: str
    folder: Path
    release: Release

    def tool(self, name: str) -> Callable[..., Any]:
        """A function of the release's own Python, named as `module:function`."""
        sys.path.insert(0, str(self.folder / (self.release.cartridge.extras.python or ".")))
        function: Callable[..., Any] = pkgutil.resolve_name(name)
        return function


class _Added(msgspec.Struct, forbid_unknown_fields=True):
    path: str


class _GamesToml(msgspec.Struct, forbid_unknown_fields=True):
    games: dict[str, _Added] = {}


def all_games() -> list[Game]:
    return [_read(name, folder) for name, folder in sorted(game_folders().items())]


def find_game(name: str) -> Game:
    folders, name = game_folders(), name.lower()
    if name not in folders:
        raise LeitaiError(
            "GAME_UNKNOWN",
            f"There is no game {name!r}. Choose from: {', '.join(sorted(folders))}.",
            Blame.MISSING,
        )
    return _read(name, folders[name])


def game_folders() -> dict[str, Path]:
    bundled = BUNDLED.glob(f"cartridges/*/dist/{CARTRIDGE}")
    folders = {path.parts[-3]: path.parent for path in bundled}
    for name, added in _added_games().items():
        if name.lower() in folders:
            raise _bad_games_toml(f"there already is a game named {name}. Give yours another name")
        folders[name.lower()] = Path(added.path).expanduser().resolve()
    return folders


def _added_games() -> dict[str, _Added]:
    if not _GAMES_TOML.exists():
        return {}
    try:
        return msgspec.convert(tomllib.loads(read_text(_GAMES_TOML)), _GamesToml).games
    except (ValueError, RecursionError) as error:
        raise _bad_games_toml(f'{error}. Write [games.NAME], then path = "FOLDER"') from None


def _read(name: str, folder: Path) -> Game:
    release = Release.read(folder)
    if (actual := release.cartridge.game) != name:
        raise _bad_games_toml(f"{folder} is the game {actual}, not {name}. Write [games.{actual}]")
    return Game(name, folder, release)


def _bad_games_toml(why: str) -> LeitaiError:
    return LeitaiError("BAD_GAMES_TOML", f"{_GAMES_TOML}: {why}.")

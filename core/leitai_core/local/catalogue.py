"""Finds a game by name: a bundled one, one listed in games.toml, or one from a ladder site.

The first two kinds are the user's own. Only they are signed and published by name, as by
`leitai serve`, so that logging in to a site never puts its code on the user's ladder. They may be
adapters of outside engines, whose games are listed apart: it takes a process to describe one.
"""

import os
import pkgutil
import re
import sys
import time
import tomllib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from leitai_core.digests import is_digest
from leitai_core.errors import Blame, LeitaiError
from leitai_core.files import read_text
from leitai_core.game.manifests import GAME_IN_ADAPTER, GAME_OR_ADAPTER
from leitai_core.game.names import file_stem, normal_name
from leitai_core.game.release import Release
from leitai_core.local.bundled import bundled_adapters, bundled_games
from leitai_core.local.release_files import downloaded, release_folder
from leitai_core.local.released_engines import RELEASED, released_engines
from leitai_core.local.sites.games import SiteGames, known_sites
from leitai_core.outside.adapter import Adapter, adapter_name, is_adapter
from leitai_core.outside.failures import NOT_INSTALLED
from leitai_core.system.permissions import has_trusted_owner
from leitai_core.text import notify

_GAMES_TOML = "games.toml"
_FRESH_SECONDS = 3600


@dataclass(frozen=True)
class Game:
    name: str
    folder: Path
    release: Release
    released: Path | None = None
    site: str | None = None
    """The site that it was fetched from, if any."""

    @property
    def file_name(self) -> str:
        """The name in a form that can begin a file's name."""
        return file_stem(self.name)

    def released_engines(self) -> Iterator[Release]:
        return released_engines(self.name, self.released) if self.released else iter(())

    def tool(self, name: str) -> Callable[..., Any]:
        """Import a function from the release's Python code, given as `module:function`."""
        sys.path.insert(0, str(self.folder / (self.release.cartridge.extras.python or ".")))
        function: Callable[..., Any] = pkgutil.resolve_name(name)
        return function


class _GameEntry(msgspec.Struct, forbid_unknown_fields=True):
    """One [games.NAME] table of games.toml."""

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

    def adapter_folder(self, base: Path) -> Path | None:
        folder = base / Path(self.path).expanduser()
        return folder if self.path and is_adapter(folder) else None

    def folder(self, base: Path) -> Path:
        if self.url:
            return downloaded(self.url.strip(), self.sha256)
        if not (path := (base / Path(self.path).expanduser()).resolve()).exists():
            raise LeitaiError("BAD_RELEASE", f"There is no {path}. Correct it in {_games_toml()}.")
        return release_folder(path)

    def released_folder(self, base: Path, folder: Path) -> Path | None:
        if not self.released:
            return folder.with_name(RELEASED) if folder.name == "dist" else None
        if not (named := base / Path(self.released).expanduser()).is_dir():
            raise _bad_games_toml(f"{named} is not a folder. Name one that holds earlier releases")
        return named


class _GamesToml(msgspec.Struct, forbid_unknown_fields=True):
    games: dict[str, _GameEntry] = {}


def all_games() -> list[Game]:
    """Return the user's own cartridges."""
    return [own_game(name) for name in game_names()]


def game_names() -> list[str]:
    """Return the names of the user's own cartridges."""
    return sorted(_entries())


def playable_names() -> list[str]:
    """Return the names of the user's own cartridges and of the games fetched from sites."""
    return sorted({*_entries(), *(name for each in known_sites() for name in each.playing)})


def all_adapters() -> list[Adapter]:
    """Return the bundled adapters of outside engines, and those of games.toml."""
    return [Adapter.read(*each) for each in sorted(_adapter_folders().items())]


def find_adapter(game: str) -> Adapter | None:
    """Return the adapter that would run a game of this name, if the user has one."""
    folder = _adapter_folders().get(name := adapter_name(game))
    return Adapter.read(name, folder) if folder else None


def outside_game(adapter: Adapter, name: str) -> Game:
    # Imported late, since most commands never start an adapter.
    from leitai_core.local.outside_releases import installed_release

    _check_outside_name(adapter, name)
    folder, release = installed_release(adapter, name)
    return Game(release.cartridge.game, folder, release)


def own_game(name: str) -> Game:
    """Return a bundled game or one of games.toml, whatever a site plays."""
    if adapter := find_adapter(name):
        return outside_game(adapter, name)
    entries, name = _entries(), name.lower()
    if name not in entries:
        raise _unknown(name)
    return _read(name, entries[name])


def find_game(name: str) -> Game:
    """Return the game to play: that of games.toml, or else a site's, or else the bundled one."""
    if adapter := find_adapter(name):
        return _outside_or_site_game(adapter, name)
    entries, name = _entries(), normal_name(name)
    if name not in entries:
        return _site_game(name)
    game = _read(name, entries[name])
    return _as_site_plays(game) if name in bundled_games() else game


def game_for_bots(name: str) -> Game:
    """As `find_game`, for writing or running a bot, which needs no outside engine."""
    try:
        return find_game(name)
    except LeitaiError as error:
        if error.code != NOT_INSTALLED:
            raise
    return game_without_engine(normal_name(name))


def game_without_engine(name: str) -> Game:
    """Return an outside engine's game with only its adapter's files, if there is an adapter."""
    from leitai_core.local.outside_releases import release_without_engine, stored_folder

    release = release_without_engine(find_adapter(name), name)
    return Game(name, stored_folder(release), release)


def _outside_or_site_game(adapter: Adapter, name: str) -> Game:
    """Without the engine, a site's release still serves to write, check and submit a bot."""
    try:
        return outside_game(adapter, name)
    except LeitaiError as error:
        if error.blame is not Blame.MISSING or not _site_with(name):
            raise
    return _site_game(name)


def _check_outside_name(adapter: Adapter, name: str) -> None:
    own, game = adapter.name, name.partition("/")[2]
    if not adapter.settings.many_games:
        problem = f"{own} is one game. Leave out the slash and what follows." if "/" in name else ""
    elif not game:
        problem = f"{own} has many games. Name one as {own}/NAME: `leitai games {own}` lists them."
    elif not re.fullmatch(GAME_IN_ADAPTER, game, re.IGNORECASE | re.ASCII):
        problem = "After the slash, give up to 300 letters, digits, spaces and _ ( ) , = . + -"
    else:
        problem = ""
    if problem:
        raise LeitaiError("GAME_UNKNOWN", problem, Blame.MISSING)


def _as_site_plays(bundled: Game) -> Game:
    """Swap a bundled game for a site's release of it. This never waits for the network."""
    name, games = bundled.name, _site_with(bundled.name)
    if not games or (listed := games.playing[name]).release_digest == bundled.release.digest:
        return bundled
    if not (release := listed.read()):
        notify(f"warning: {games.site} plays another release of {name}. `leitai games` fetches it.")
        return bundled
    notify(
        f"Using {name} {listed.version} as {games.site} plays it, not the bundled release. "
        f"`leitai logout {games.site}` undoes that."
    )
    return Game(name, listed.folder, release, bundled.released, games.site)


def _site_game(name: str) -> Game:
    games = _site_with(name)
    if games is None or not 0 <= time.time() - games.asked_at < _FRESH_SECONDS:
        # Imported late, since it loads an HTTP client that most commands do not need.
        from leitai_core.local.sites.sync import refresh

        refresh([games] if games else known_sites())
        if not (games := _site_with(name)):
            raise _unknown(name)
    listed = games.playing[name]
    if not (release := listed.read()):
        from leitai_core.local.sites.sync import download

        release = download(games.site, listed)
    return Game(name, listed.folder, release, site=games.site)


def _site_with(name: str) -> SiteGames | None:
    return next((each for each in known_sites() if name in each.playing), None)


def _unknown(name: str) -> LeitaiError:
    names = [*playable_names(), *(each.usage for each in all_adapters())]
    return LeitaiError(
        "GAME_UNKNOWN",
        f"There is no game {name!r}. Choose from: {', '.join(names)}. "
        f"`leitai login URL` adds a ladder's games. {_how_to_add_games()}",
        Blame.MISSING,
    )


def _entries() -> dict[str, _GameEntry]:
    """Return the user's own cartridges, by name."""
    base = _base_folder()
    return {name: it for name, it in _every_entry().items() if not it.adapter_folder(base)}


def _adapter_folders() -> dict[str, Path]:
    base = _base_folder()
    return {name: at for name, it in _every_entry().items() if (at := it.adapter_folder(base))}


def _base_folder() -> Path:
    """Return the folder that the paths in games.toml start from."""
    return file.parent if (file := _games_toml()) else Path()


def _every_entry() -> dict[str, _GameEntry]:
    bundled = bundled_games() | bundled_adapters()
    entries = {name: _GameEntry(str(folder)) for name, folder in bundled.items()}
    for name, added in _added_games().items():
        if name.lower() in entries:
            raise _bad_games_toml(f"there already is a game named {name}. Give yours another name")
        if not re.fullmatch(GAME_OR_ADAPTER, name.lower()):
            raise _bad_games_toml(f"{name!r} cannot name a game. Use letters, digits, - and _")
        entries[name.lower()] = added
    return entries


def _added_games() -> dict[str, _GameEntry]:
    if not (file := _games_toml()):
        return {}
    try:
        return msgspec.convert(tomllib.loads(read_text(file)), _GamesToml).games
    except (ValueError, RecursionError) as error:
        raise _bad_games_toml(f'{error}. Write [games.NAME], then path = "FOLDER"') from None


def _games_toml() -> Path | None:
    """Return the nearest games.toml that is safe to use."""
    return next(filter(_is_trusted, _games_tomls()), None)


def _games_tomls() -> list[Path]:
    """Return every games.toml in the working folder and above it, nearest first."""
    try:
        here = Path.cwd()
    except FileNotFoundError:
        return []
    files = (folder / _GAMES_TOML for folder in (here, *here.parents))
    # Path.is_file would raise an error for a folder that we have no permission to search.
    return [file for file in files if os.path.isfile(file)]  # noqa: PTH113


def _is_trusted(file: Path) -> bool:
    """Refuse another user's file in a parent folder, such as /tmp: its games would run as us."""
    return file.parent == Path.cwd() or (has_trusted_owner(file) and has_trusted_owner(file.parent))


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


def _read(name: str, entry: _GameEntry) -> Game:
    base = _base_folder()
    folder = entry.folder(base)
    release = Release.read(folder)
    if (actual := release.cartridge.game) != name:
        raise _bad_games_toml(f"{folder} is the game {actual}, not {name}. Write [games.{actual}]")
    return Game(name, folder, release, entry.released_folder(base, folder))


def _bad_games_toml(why: str) -> LeitaiError:
    return LeitaiError("BAD_GAMES_TOML", f"{_games_toml()}: {why}.")

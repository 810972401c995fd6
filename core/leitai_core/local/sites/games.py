"""Caches each ladder site's list of games, and their releases, for offline use.

This module never uses the network; `sync.py` fills what it reads.
"""

import contextlib
import os
from pathlib import Path

import msgspec
from msgspec import Struct

from leitai_core.digests import digest_of
from leitai_core.files import write_atomic
from leitai_core.game.manifests import Digest, GameName, Version
from leitai_core.game.release import Release
from leitai_core.local import home
from leitai_core.local.release_files import read_stored


class Listed(Struct, frozen=True):
    """A release that a site hands out. The types keep its names safe to print."""

    game: GameName
    version: Version
    release_digest: Digest
    engine_digest: Digest
    current: bool = False
    """Whether it is the one that the site's entrants play now."""
    quarantined: bool = False

    @property
    def folder(self) -> Path:
        return home.folder() / "releases" / self.release_digest.removeprefix("sha256:")

    def read(self) -> Release | None:
        """Return the downloaded copy, or None if there is none or it has changed."""
        release = read_stored(self.folder)
        if release and (release.cartridge.game, release.digest) == (self.game, self.release_digest):
            return release
        return None


class SiteGames(Struct):
    """What one site last said about its games."""

    site: str
    logged_in_at: float
    asked_at: float = 0
    releases: list[Listed] = []
    playing: dict[GameName, Listed] = {}
    """By game, the release to play at home. It changes only once the new one is downloaded."""

    def save(self) -> None:
        write_atomic(_path(self.site), msgspec.json.encode(self))

    def is_saved(self) -> bool:
        return _path(self.site).exists()


def known_sites() -> list[SiteGames]:
    """Return the sites in order of precedence: LEITAI_SITE, and then the latest login first."""
    sites = []
    # The bundled games must play even with no home, or a damaged one.
    with contextlib.suppress(OSError):
        for path in (home.folder() / "sites").glob("*.json"):
            with contextlib.suppress(OSError, msgspec.DecodeError):
                sites.append(msgspec.json.decode(path.read_bytes(), type=SiteGames))
    chosen = os.environ.get("LEITAI_SITE", "").rstrip("/")
    return sorted(sites, key=lambda each: (each.site != chosen, -each.logged_in_at))


def forget_site(site: str) -> None:
    _path(site).unlink(missing_ok=True)


def _path(site: str) -> Path:
    name = digest_of(site.encode()).removeprefix("sha256:")
    return home.folder() / "sites" / f"{name}.json"

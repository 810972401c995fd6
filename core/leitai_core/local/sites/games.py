"""The games of the sites that the user has logged in to, as they are kept for offline use.

This module never uses the network; `site/syncing.py` fills what it reads.
"""

import contextlib
import os
import shutil
import tempfile
from pathlib import Path

import msgspec
from msgspec import Struct

from leitai_core.archives import write_files
from leitai_core.digests import digest_of
from leitai_core.errors import LeitaiError
from leitai_core.files import write_whole
from leitai_core.game.manifests import Digest, Slug, Version
from leitai_core.game.release import Release
from leitai_core.local import home


class Listed(Struct, frozen=True):
    """A release that a site hands out. The types keep its names safe to print and use in paths."""

    game: Slug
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
        try:
            release = Release.read(self.folder)
        except LeitaiError:
            return None
        is_intact = (release.cartridge.game, release.digest) == (self.game, self.release_digest)
        return release if is_intact else None

    def store(self, release: Release) -> None:
        self.folder.parent.mkdir(exist_ok=True)
        with tempfile.TemporaryDirectory(dir=self.folder.parent) as scratch:
            write_files(release.files, Path(scratch, "release"))
            # Another command may have got there first, and be using it.
            if self.folder.exists() and not self.read():
                shutil.rmtree(self.folder, ignore_errors=True)
            with contextlib.suppress(OSError):
                Path(scratch, "release").rename(self.folder)


class SiteGames(Struct):
    """What one site last said about its games."""

    site: str
    logged_in_at: float
    asked_at: float = 0
    releases: list[Listed] = []
    playing: dict[Slug, Listed] = {}
    """By game, the release to play at home. It changes only once the new one is downloaded."""

    def save(self) -> None:
        write_whole(_path(self.site), msgspec.json.encode(self))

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

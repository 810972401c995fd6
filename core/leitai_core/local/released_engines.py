"""Writes and lists a `released` folder: each past engine, with its viewer and manifests."""

import json
from collections.abc import Iterator
from pathlib import Path

from leitai_core.archives import ARCHIVES
from leitai_core.errors import LeitaiError
from leitai_core.game.release import CARTRIDGE, PLUGIN, VIEWER, Release
from leitai_core.local.release_files import release_folder, store_release
from leitai_core.text import decode_text

RELEASED = "released"
"""The folder's name in a game's source, beside `dist`."""

_DIGITS = 16


def for_replays(release: Release) -> Release:
    """Strip a release to its engine and viewer, and mark it so that no registry activates it."""
    cartridge = json.loads(decode_text(release.files[CARTRIDGE]))
    kept = {key: cartridge[key] for key in ("game", "version", "abi", "limits")}
    paths = release.files.keys() & {release.plugin.component, PLUGIN, VIEWER}
    manifest = json.dumps({**kept, "replays_only": True}, indent=2) + "\n"
    return Release({**{path: release.files[path] for path in paths}, CARTRIDGE: manifest.encode()})


def engine_folder(engine_digest: str, released: Path) -> Path:
    return released / engine_digest.removeprefix("sha256:")[:_DIGITS]


def keep(release: Release, released: Path) -> Path:
    """Store the release's engine, replacing the viewer of any earlier release with that engine."""
    folder = engine_folder(release.engine_digest, released)
    store_release(for_replays(release), folder)
    return folder


def released_engines(game: str, released: Path) -> Iterator[Release]:
    """Yield the game's engines in `released`, which may also hold whole releases or archives."""
    for path in sorted(released.glob("[!.]*")):
        if (path / CARTRIDGE).is_file() or path.name.lower().endswith(ARCHIVES):
            try:
                release = Release.read(release_folder(path))
            except LeitaiError as error:
                raise LeitaiError(error.code, f"{path}: {error.message}") from None
            if release.cartridge.game == game:
                yield for_replays(release)

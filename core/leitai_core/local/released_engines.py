"""The archive of a game's released engines: a folder with what old replays need of each."""

import json
import shutil
from collections.abc import Iterator
from pathlib import Path

from leitai_core.archives import ARCHIVES, write_files
from leitai_core.errors import LeitaiError
from leitai_core.game.release import CARTRIDGE, PLUGIN, VIEWER, Release
from leitai_core.local.release_files import release_folder
from leitai_core.text import decode_text

RELEASED = "released"
"""The folder's name in a game's source, beside `dist`."""

_DIGITS = 16


def for_replays(release: Release) -> Release:
    """Its engine and viewer alone, marked so that no registry lets it serve."""
    cartridge = json.loads(decode_text(release.files[CARTRIDGE]))
    kept = {key: cartridge[key] for key in ("game", "version", "abi", "limits")}
    paths = release.files.keys() & {release.plugin.component, PLUGIN, VIEWER}
    manifest = json.dumps({**kept, "replays_only": True}, indent=2) + "\n"
    return Release({**{path: release.files[path] for path in paths}, CARTRIDGE: manifest.encode()})


def place_of(release: Release, released: Path) -> Path:
    return released / release.engine_digest.removeprefix("sha256:")[:_DIGITS]


def keep(release: Release, released: Path) -> Path:
    """A later release with the same engine takes the place of an earlier, viewer and all."""
    place, files = place_of(release, released), for_replays(release).files
    shutil.rmtree(place, ignore_errors=True)
    write_files(files, place)
    return place


def released_engines(game: str, released: Path) -> Iterator[Release]:
    """Whole releases may lie there too, as folders or as the archives that were handed out."""
    for path in sorted(released.glob("[!.]*")):
        if (path / CARTRIDGE).is_file() or path.name.lower().endswith(ARCHIVES):
            try:
                release = Release.read(release_folder(path))
            except LeitaiError as error:
                raise LeitaiError(error.code, f"{path}: {error.message}") from None
            if release.cartridge.game == game:
                yield for_replays(release)

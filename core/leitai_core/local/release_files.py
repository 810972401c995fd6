"""Releases as folders on disk: finds, downloads, unpacks and stores them."""

import contextlib
import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path

from leitai_core.archives import read_archive, write_files
from leitai_core.digests import digest_of
from leitai_core.errors import LeitaiError
from leitai_core.game.release import CARTRIDGE, MAX_BYTES, MAX_FILES, SIGNATURES, Release
from leitai_core.local import home
from leitai_core.outside.adapter import is_adapter
from leitai_core.text import notify

_PATIENCE_SECONDS = 60
_SOURCES = (
    *("engine/src/**/*.rs", "engine/**/*.py", "bots/*.py", "boards/*.json", "viz/*s"),
    *("cartridge.toml", "plugin.toml", "rules.md"),
)


def release_folder(path: Path) -> Path:
    """Return the release's folder, given that folder, an archive or the game's source."""
    if path.is_file():
        with path.open("rb") as file:
            return _unpacked(file.read(MAX_BYTES + 1))
    if is_adapter(path):
        raise LeitaiError(
            "IS_ADAPTER",
            f"{path} is an outside engine's adapter, whose releases are made as they are needed. "
            "Add it to games.toml, and give the game's name instead.",
        )
    if not is_source(path):
        return path
    if not (path / "dist").is_dir():
        raise LeitaiError("NOT_BUILT", f"{path} has no dist. Run `leitai cartridge build` on it.")
    sources = (each for pattern in _SOURCES for each in path.glob(pattern))
    if any(each.stat().st_mtime > (path / "dist").stat().st_mtime for each in sources):
        notify(f"warning: {path} has changed since `leitai cartridge build`")
    return path / "dist"


def is_source(path: Path) -> bool:
    return (path / "cartridge.toml").is_file() and not (path / CARTRIDGE).exists()


def downloaded(url: str, digest: str) -> Path:
    """Return the folder of the archive at `url`, which is downloaded on first use."""
    if (folder := _folder_of(digest)).is_dir():
        return folder
    import http.client
    import urllib.request

    notify(f"Fetching {url}")
    try:
        with urllib.request.urlopen(url, timeout=_PATIENCE_SECONDS) as response:
            data = response.read(MAX_BYTES + 1)
    except (OSError, ValueError, http.client.HTTPException) as error:
        raise LeitaiError("CANNOT_FETCH", f"Cannot fetch {url}: {error}. Check it.") from None
    if digest_of(data) != digest:
        raise LeitaiError(
            "DIGEST_MISMATCH",
            f"What came from {url} has the {digest_of(data)}, and not the one in games.toml. "
            "Ask the game's author which is right.",
        )
    return _unpacked(data)


def read_stored(folder: Path) -> Release | None:
    """Return the release in `folder`, or None if it is missing or invalid."""
    try:
        return Release.read(folder)
    except (LeitaiError, FileNotFoundError):
        return None


def store_release(release: Release, folder: Path) -> None:
    """Make `folder` hold the release. An intact copy is left alone, since it may be in use."""
    if folder.exists():
        if (stored := read_stored(folder)) and stored.digest == release.digest:
            return
        shutil.rmtree(folder, ignore_errors=True)
    _write_folder(release.files, folder)


def _unpacked(archive: bytes) -> Path:
    if not (folder := _folder_of(digest_of(archive))).is_dir():
        files = read_archive(archive, MAX_FILES + 1, MAX_BYTES)
        Release({path: data for path, data in files.items() if path != SIGNATURES})
        _write_folder(files, folder)
    return folder


def _write_folder(files: Mapping[str, bytes], folder: Path) -> None:
    """Create the folder atomically, unless another command creates it first."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".", dir=folder.parent) as scratch:
        write_files(files, Path(scratch, "release"))
        with contextlib.suppress(OSError):
            Path(scratch, "release").rename(folder)


def _folder_of(digest: str) -> Path:
    return home.folder() / "archives" / digest.removeprefix("sha256:")

"""Keeps a copy of each signed release that a build is about to replace."""

import contextlib
from collections.abc import Callable, Iterator
from pathlib import Path

from leitai_core.archives import read_archive, write_archive
from leitai_core.digests import digest_of
from leitai_core.errors import LeitaiError
from leitai_core.files import write_whole
from leitai_core.game.release import MAX_BYTES, MAX_FILES, SIGNATURES, Release

_DIGITS = 8


def archive_name(release: Release, label: str = "") -> str:
    return f"{release.cartridge.game}-{release.cartridge.version}{label}.tar.gz".replace("/", "-")


def keep_signed(source: Path, built: Release, tell: Callable[[str], None]) -> None:
    """Call this before `built` is written into the `source` folder."""
    for path, old, archive in _signed(source, built):
        if old.digest == built.digest:
            continue
        digest = digest_of(archive).removeprefix("sha256:")
        copy = source / archive_name(old, f"-signed-{digest[:_DIGITS]}")
        name = f"{old.cartridge.game} {old.cartridge.version}"
        if old.cartridge.version == built.cartridge.version:
            tell(
                f"warning: {path} is the signed release of {name}, and this build replaces it with "
                "a different, unsigned one of the same version. If the signed one was handed out, "
                "raise `version` in plugin.toml and build again."
            )
        write_whole(copy, archive)
        tell(f"The signed {name} of {path} is kept as {copy}.")


def _signed(source: Path, built: Release) -> Iterator[tuple[Path, Release, bytes]]:
    """The signed releases where the build writes: each one's place, itself, and its archive."""
    dist, archive = source / "dist", source / archive_name(built)
    # What is no longer a whole release does not match its signature either.
    with contextlib.suppress(FileNotFoundError, LeitaiError):
        signatures, release = (dist / SIGNATURES).read_bytes(), Release.read(dist)
        yield dist, release, write_archive({**release.files, SIGNATURES: signatures})
    with contextlib.suppress(FileNotFoundError, LeitaiError):
        data = archive.read_bytes()
        files = read_archive(data, MAX_FILES + 1, MAX_BYTES)
        if files.pop(SIGNATURES, None):
            yield archive, Release(files), data

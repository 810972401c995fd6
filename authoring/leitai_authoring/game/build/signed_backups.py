"""Keeps a copy of each signed release that a build is about to replace."""

import contextlib
from collections.abc import Callable, Iterator
from pathlib import Path

from leitai_core.archives import read_archive, write_archive
from leitai_core.digests import digest_of
from leitai_core.errors import LeitaiError
from leitai_core.files import write_atomic
from leitai_core.game.release import MAX_BYTES, MAX_FILES, SIGNATURES, Release

_DIGITS = 8


def archive_name(release: Release, label: str = "") -> str:
    return f"{release.cartridge.game}-{release.cartridge.version}{label}.tar.gz".replace("/", "-")


def back_up_signed(source: Path, built: Release, log: Callable[[str], None]) -> None:
    """Back up the signed releases in `source` that `built` will replace. Call it before that."""
    for path, old, archive in _signed_releases(source, built):
        if old.digest == built.digest:
            continue
        digest = digest_of(archive).removeprefix("sha256:")
        copy = source / archive_name(old, f"-signed-{digest[:_DIGITS]}")
        name = f"{old.cartridge.game} {old.cartridge.version}"
        if old.cartridge.version == built.cartridge.version:
            log(
                f"warning: {path} is the signed release of {name}, and this build replaces it with "
                "a different, unsigned one of the same version. If the signed one was handed out, "
                "raise `version` in plugin.toml and build again."
            )
        write_atomic(copy, archive)
        log(f"The signed {name} of {path} is kept as {copy}.")


def _signed_releases(source: Path, built: Release) -> Iterator[tuple[Path, Release, bytes]]:
    """Yield the path, release and archive of each signed release where the build writes."""
    dist, archive = source / "dist", source / archive_name(built)
    # A damaged release no longer matches its signature, so it needs no backup.
    with contextlib.suppress(FileNotFoundError, LeitaiError):
        signatures, release = (dist / SIGNATURES).read_bytes(), Release.read(dist)
        yield dist, release, write_archive({**release.files, SIGNATURES: signatures})
    with contextlib.suppress(FileNotFoundError, LeitaiError):
        data = archive.read_bytes()
        files = read_archive(data, MAX_FILES + 1, MAX_BYTES)
        if files.pop(SIGNATURES, None):
            yield archive, Release(files), data

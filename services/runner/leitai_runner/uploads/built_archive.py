"""Packs and unpacks a built bot: a .tar.gz of `recipe.json`, and of its folder under `files/`.

It holds no times, owners or modes, so the same build gives the same digest. Links are kept, and are
only ever followed inside a sandbox, where they cannot reach the host's files.
"""

import gzip
import io
import os
import stat
import tarfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

import msgspec

from leitai_core.errors import Blame, LeitaiError
from leitai_core.rejection import RejectionError
from leitai_runner.uploads.recipe import Recipe, check_runs

MAX_FILES = 20_000
MAX_BYTES = 384 << 20
_MAX_PATH_BYTES = 500
_MAX_DEPTH = 40
MAX_ARCHIVE_BYTES = MAX_BYTES + MAX_FILES * (4 << 10)
"""The limit with each file's headers, whether compressed or not."""
_RECIPE = "recipe.json"
_FILES = "files"
_BAD_GZIP = (gzip.BadGzipFile, zlib.error)


def pack(recipe: Recipe, folder: Path) -> bytes:
    """Return the archive of a built bot. Nothing may change `folder` meanwhile."""
    buffer, room, paths = io.BytesIO(), MAX_BYTES, set()
    with (
        gzip.GzipFile(fileobj=buffer, mode="wb", compresslevel=4, mtime=0) as zipped,
        tarfile.open(fileobj=zipped, mode="w|") as archive,
    ):
        member, encoded = tarfile.TarInfo(_RECIPE), msgspec.json.encode(recipe)
        member.size = len(encoded)
        archive.addfile(member, io.BytesIO(encoded))
        try:
            for count, (path, status) in enumerate(_walk(folder, PurePosixPath()), 1):
                room -= status.st_size
                if room < 0 or count > MAX_FILES:
                    raise _too_large(f"over {MAX_FILES:,} files or {MAX_BYTES >> 20} MiB")
                _add(archive, folder, path, status)
                if not stat.S_ISDIR(status.st_mode):
                    paths.add(str(path))
        except PermissionError:
            raise RejectionError(
                "BUILD_FAILED",
                "The build left a file that cannot be read.",
                "Leave its mode alone.",
            ) from None
    check_runs(recipe, paths)
    return buffer.getvalue()


def _walk(root: Path, folder: PurePosixPath) -> Iterator[tuple[PurePosixPath, os.stat_result]]:
    for name in sorted(os.listdir(root / folder)):  # noqa: PTH208
        path = folder / name
        if len(os.fsencode(path)) > _MAX_PATH_BYTES or len(path.parts) > _MAX_DEPTH:
            raise _too_large(f"a path of over {_MAX_PATH_BYTES} bytes or {_MAX_DEPTH} parts")
        status = (root / path).lstat()
        yield path, status
        if stat.S_ISDIR(status.st_mode):
            yield from _walk(root, path)


def _add(archive: tarfile.TarFile, root: Path, path: PurePosixPath, status: os.stat_result) -> None:
    """Add a file, folder or link to the archive. Pipes and sockets are left out."""
    member = tarfile.TarInfo(f"{_FILES}/{path}")
    if stat.S_ISREG(status.st_mode):
        member.size = status.st_size
        with (root / path).open("rb") as file:
            archive.addfile(member, file)
    elif stat.S_ISDIR(status.st_mode):
        member.type = tarfile.DIRTYPE
        archive.addfile(member)
    elif stat.S_ISLNK(status.st_mode):
        member.type, member.linkname = tarfile.SYMTYPE, str((root / path).readlink())
        archive.addfile(member)


def unpack(data: bytes, folder: Path) -> Recipe:
    """Unpack into a new `folder` that a sandbox's user can read, and return the recipe."""
    folders: set[PurePosixPath] = set()

    def make(path: PurePosixPath) -> None:
        (folder / path).mkdir()
        (folder / path).chmod(0o755)
        folders.add(path)

    make(PurePosixPath())
    try:
        with tarfile.open(fileobj=_BoundedGzip(fileobj=io.BytesIO(data)), mode="r|") as archive:
            members = _members(archive)
            if (first := next(members, None)) is None:
                raise ValueError("it is empty")
            recipe = msgspec.json.decode(_content(archive, first), type=Recipe)
            for member in members:
                path = PurePosixPath(member.name).relative_to(_FILES)
                # Require a parent made here, so that nothing is ever written through a link.
                if path.parent not in folders or path.name == "..":
                    raise ValueError(f"{member.name!r} is out of place")
                if member.isdir():
                    make(path)
                elif member.issym():
                    (folder / path).symlink_to(member.linkname)
                else:
                    with (folder / path).open("xb") as file:
                        file.write(_content(archive, member))
                        os.fchmod(file.fileno(), 0o755)
    except (tarfile.TarError, ValueError, EOFError, FileExistsError, *_BAD_GZIP) as error:
        message = f"A built bot's archive cannot be read: {error}. Upload the bot again."
        raise LeitaiError("BAD_BUILT_ARCHIVE", message, Blame.PLATFORM) from None
    return recipe


class _BoundedGzip(gzip.GzipFile):
    """Limits the decompressed size as a whole, since even a tar header can be of any size."""

    def read(self, size: int | None = -1) -> bytes:
        if self.tell() > MAX_ARCHIVE_BYTES:
            raise ValueError("it is too large")
        return super().read(size)


def _members(archive: tarfile.TarFile) -> Iterator[tarfile.TarInfo]:
    for count, member in enumerate(archive):
        # A sparse file is larger than what is read for it.
        if count > MAX_FILES or member.issparse():
            raise ValueError("it holds too much")
        yield member


def _content(archive: tarfile.TarFile, member: tarfile.TarInfo) -> bytes:
    file = archive.extractfile(member) if member.isfile() else None
    if file is None:
        raise ValueError(f"{member.name!r} is not a plain file")
    return file.read()


def _too_large(what: str) -> RejectionError:
    return RejectionError(
        "BUILD_TOO_LARGE",
        f"The build left {what} in the bot's folder.",
        "Have it work in /tmp, or delete what the bot does not need.",
    )

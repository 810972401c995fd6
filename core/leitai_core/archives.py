"""Reads and writes zip and tar archives in memory, so that a bad one writes nothing to disk."""

import gzip
import io
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path, PurePosixPath
from typing import IO

from leitai_core.errors import LeitaiError
from leitai_core.system.files import check_paths

BOT_TOML = "bot.toml"
ARCHIVES = (".zip", ".tar.gz", ".tgz")
"""The file name suffixes of the archives that can be read."""
BOT_MAX_FILES = 5000
BOT_MAX_BYTES = 256 << 20
"""Limits on an unpacked bot, shared by the command line, the ladder and the runner."""

_JUNK = {"__MACOSX", ".DS_Store", "Thumbs.db", "desktop.ini", "__pycache__", ".git"}
_TAR_BYTES_A_FILE = 4096
_LONGEST_PATH = 255

_Entry = tuple[str, int, Callable[[], bytes]]
"""A file's name, its size, and a function that reads it."""


def read_archive(data: bytes, max_files: int, max_bytes: int) -> dict[str, bytes]:
    """Return the files by path, without junk such as .DS_Store or a single enclosing folder."""
    files: dict[str, bytes] = {}
    room = max_bytes
    try:
        tar_bytes = max_bytes + max_files * _TAR_BYTES_A_FILE
        for name, size, read in _zip(data) if data.startswith(b"PK") else _tar(data, tar_bytes):
            path = _safe_path(name)
            if is_junk(path):
                continue
            room -= size
            if room < 0 or len(files) == max_files:
                raise _too_large(f"{max_files:,} files or {max_bytes:,} bytes")
            if str(path) in files:
                raise _bad(f"it holds {name!r} twice")
            files[str(path)] = read()
    except (
        zipfile.BadZipFile,
        tarfile.TarError,
        zlib.error,
        EOFError,
        OSError,
        ValueError,
    ) as error:
        raise _bad(f"it is not a whole .zip or .tar.gz ({error})") from None
    except (NotImplementedError, RuntimeError):
        raise _bad("it has a password, or is packed in an unusual way") from None
    folders = {str(folder) for path in files for folder in PurePosixPath(path).parents}
    if both := folders & files.keys():
        raise _bad(f"{min(both)!r} is both a file and a folder")
    while files and all("/" in path for path in files) and len(_tops(files)) == 1:
        files = {path.partition("/")[2]: content for path, content in files.items()}
    return files


def is_junk(path: PurePosixPath) -> bool:
    """Say whether an operating system or a tool created this path, and not the author."""
    return bool(_JUNK & set(path.parts)) or path.name.startswith("._")


def write_archive(files: Mapping[str, bytes]) -> bytes:
    """Return a .tar.gz with no times or owners, so that the same files give the same bytes."""
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as archive:
        for path in sorted(files):
            member = tarfile.TarInfo(path)
            member.size = len(files[path])
            archive.addfile(member, io.BytesIO(files[path]))
    return gzip.compress(buffer.getvalue(), 6, mtime=0)


def write_files(files: Mapping[str, bytes], folder: Path) -> None:
    """Write files into a folder. The paths must be safe, as those from `read_archive` are."""
    check_paths(list(files))
    for path, content in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content)


def _zip(data: bytes) -> Iterator[_Entry]:
    archive = zipfile.ZipFile(io.BytesIO(data))
    for member in archive.infolist():
        if stat.S_IFMT(member.external_attr >> 16) not in (0, stat.S_IFREG, stat.S_IFDIR):
            raise _link(member.filename)
        # Other compression methods unpack a whole block before its size can be checked.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise NotImplementedError
        if not member.filename.endswith(("/", "\\")):
            yield member.filename, member.file_size, _reader(archive.open(member), member.file_size)


def _tar(data: bytes, max_bytes: int) -> Iterator[_Entry]:
    if data.startswith(b"\x1f\x8b"):
        data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(max_bytes + 1)
    if len(data) > max_bytes:
        raise _too_large(f"{max_bytes:,} bytes")
    with tarfile.open(fileobj=io.BytesIO(data), mode="r:") as archive:
        for member in archive:
            if member.isfile() and (file := archive.extractfile(member)):
                yield member.name, member.size, _reader(file, member.size)
            elif not member.isdir():
                raise _link(member.name)


def _reader(file: IO[bytes], size: int) -> Callable[[], bytes]:
    return lambda: file.read(size)


def _safe_path(name: str) -> PurePosixPath:
    path = PurePosixPath(name.replace("\\", "/"))
    if path.is_absolute() or ".." in path.parts or not path.parts or path.parts[0].endswith(":"):
        raise _bad(f"the path {name[:200]!r} leads out of it")
    if not name.isprintable() or len(name.encode()) > _LONGEST_PATH:
        raise _bad(f"the path {name[:200]!r} is over {_LONGEST_PATH} bytes, or is not plain text")
    return path


def _tops(files: Mapping[str, bytes]) -> set[str]:
    return {path.partition("/")[0] for path in files}


def _link(name: str) -> LeitaiError:
    return _bad(f"{name[:200]!r} is a link or a device")


def _too_large(limit: str) -> LeitaiError:
    return LeitaiError("ARCHIVE_TOO_LARGE", f"The archive unpacks to over {limit}. Leave some out.")


def _bad(why: str) -> LeitaiError:
    return LeitaiError("BAD_ARCHIVE", f"The archive is refused: {why}. Pack plain files afresh.")

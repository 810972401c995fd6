"""The backup file format: a .tar.gz that is written and read in one pass, a member at a time.

backup.json                the Header
SERVICE/rows/TABLE/N.json  some rows; a table comes after those to which it refers
SERVICE/blobs/PATH         a blob
home/PATH                  a key, or a list of trusted keys
end                        empty; shows that the file is complete
"""

import contextlib
import gzip
import io
import itertools
import os
import re
import tarfile
import zlib
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec import Struct

from leitai_common.storage.blobs import is_path
from leitai_common.storage.location import Storage
from leitai_common.storage.schema import Schema
from leitai_core.errors import LeitaiError
from leitai_core.files import PRIVATE, replacing

FORMAT = 1
_HEADER, _END = "backup.json", "end"

Member = tuple[str, bytes]
HOME_FILE = re.compile(r"keys/\w[\w.-]*|trusted-\w+\.txt", re.ASCII)
_THREADS = 8

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


class Header(Struct):
    format: int
    created_at: str
    revisions: dict[str, str]
    """The schema revision of each service."""
    last_ids: dict[str, int]
    """The last id that each table handed out, even if that row has been deleted."""


@dataclass(frozen=True)
class Service:
    """The schema and the storage of one service that is backed up."""

    schema: Schema
    storage: Storage
    needs_blobs: bool = True
    """Whether a service that has rows must also have blobs."""

    @property
    def name(self) -> str:
        return self.schema.service


@dataclass
class BackupSummary:
    """What a backup holds, counted as it is created or restored."""

    created_at: str
    services: list[str]
    rows: int = 0
    blobs: int = 0
    keys: int = 0
    """The number of private keys and lists of trusted keys."""


def write_backup(path: Path, header: Header, members: Iterator[Member]) -> None:
    """Write a backup, replacing any older one only once the new one is complete and flushed."""
    with replacing(path, PRIVATE) as draft, draft.open("wb") as file:
        # The lowest level, since most blobs are already compressed.
        with (
            gzip.GzipFile("", "wb", 1, file) as packed,
            tarfile.open(fileobj=packed, mode="w|") as archive,
        ):
            _add(archive, _HEADER, msgspec.json.encode(header))
            for name, data in members:
                _add(archive, name, data)
            _add(archive, _END, b"")
        file.flush()
        os.fsync(file.fileno())


def read_header(path: Path) -> Header:
    with contextlib.closing(_members(path)) as members:
        name, data = next(members, ("", b""))
    try:
        version = msgspec.json.decode(data, type=_Versioned).format if name == _HEADER else 0
        if version > FORMAT:
            raise too_new(path)
        if version == FORMAT:
            return msgspec.json.decode(data, type=Header)
    except msgspec.DecodeError:
        pass
    raise damaged(path, f"it does not start with a {_HEADER}")


def read_members(path: Path) -> Iterator[Member]:
    """Yield the members given to `write_backup`. Damage may show only after the last."""
    name = ""
    for name, data in _members(path):
        if name not in (_HEADER, _END):
            yield name, data
    if name != _END:
        raise damaged(path, "its end is missing")


def damaged(path: Path, why: object) -> LeitaiError:
    return LeitaiError(
        "BAD_BACKUP", f"{path} is damaged, or is no backup: {why}. Use another copy."
    )


def too_new(path: Path) -> LeitaiError:
    return LeitaiError("BACKUP_TOO_NEW", f"{path} was made by a newer Leitai. Upgrade Leitai.")


class _Versioned(Struct):
    format: int


def _add(archive: tarfile.TarFile, name: str, data: bytes) -> None:
    member = tarfile.TarInfo(name)
    member.size, member.mode = len(data), PRIVATE
    archive.addfile(member, io.BytesIO(data))
    _forget_members(archive)


def _members(path: Path) -> Generator[Member, None, None]:
    try:
        with gzip.open(path) as packed, tarfile.open(fileobj=packed, mode="r|") as archive:
            while member := archive.next():
                content = archive.extractfile(member) if member.isfile() else None
                if content is None or not is_path(member.name):
                    raise damaged(path, f"it holds {member.name[:200]!r}")
                yield member.name, content.read()
                _forget_members(archive)
            # gzip checks its checksum only at the very end.
            while packed.read(1 << 16):
                pass
    except (gzip.BadGzipFile, tarfile.TarError, zlib.error, EOFError) as error:
        raise damaged(path, error) from None


def _forget_members(archive: tarfile.TarFile) -> None:
    """Free the record that tarfile keeps of every member, even in a stream."""
    archive.members.clear()  # type: ignore[attr-defined]


def in_parallel(work: Callable[[_Item], _Result], items: Iterable[_Item]) -> Iterator[_Result]:
    """Map `work` over `items` in batches: serial is slow on S3, and `Executor.map` reads all."""
    remaining = iter(items)
    with ThreadPoolExecutor(_THREADS) as pool:
        while batch := list(itertools.islice(remaining, _THREADS)):
            yield from pool.map(work, batch)

"""The interface of a blob store, and its implementation in a local folder."""

import contextlib
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Protocol

from leitai_common.storage.outages import outage
from leitai_core.files import keep_private, replacing
from leitai_core.system.permissions import make_private_folder

_NAME = r"[A-Za-z0-9_][A-Za-z0-9_.:=+@-]*"
_PATH = re.compile(f"{_NAME}(/{_NAME})*")


class Blobs(Protocol):
    """A store of files that are written and read whole.

    Its methods block, and any thread may call them. A path is plain names joined by `/`.
    """

    name: str
    """The store's location, for messages."""

    def put(self, path: str, data: bytes) -> None:
        """Write a blob atomically. It is durable once this returns."""

    def get(self, path: str) -> bytes:
        """Read a blob. Raises `FileNotFoundError` if it is absent."""

    def delete(self, paths: Sequence[str]) -> None:
        """Delete blobs, ignoring any that are absent."""

    def paths(self) -> Iterator[str]:
        """Yield every path, in no order. Concurrent changes may or may not be seen."""


def is_path(path: str) -> bool:
    """Return whether `path` means the same in a folder and a bucket, and cannot escape either."""
    return _PATH.fullmatch(path) is not None


def check_path(path: str) -> str:
    if not is_path(path):
        raise ValueError(f"{path!r} is not a blob's path")
    return path


class FolderBlobs(Blobs):
    """Blobs in a local folder, made as durable as rows by fsync, which obstore would skip."""

    def __init__(self, folder: Path) -> None:
        self.name = str(folder)
        self._folder = folder
        make_private_folder(folder.parent)
        make_private_folder(folder)
        keep_private(folder)

    def put(self, path: str, data: bytes) -> None:
        target = self._folder / check_path(path)
        with self._translate_errors():
            _make_folder(target.parent)
            with replacing(target) as draft:
                draft.write_bytes(data)
                _fsync(draft)
            _fsync(target.parent)

    def get(self, path: str) -> bytes:
        with self._translate_errors():
            return (self._folder / check_path(path)).read_bytes()

    def delete(self, paths: Sequence[str]) -> None:
        with self._translate_errors():
            for path in paths:
                (self._folder / check_path(path)).unlink(missing_ok=True)

    def paths(self) -> Iterator[str]:
        with self._translate_errors():
            yield from filter(is_path, _walk(self._folder, ""))

    @contextlib.contextmanager
    def _translate_errors(self) -> Iterator[None]:
        try:
            yield
        except FileNotFoundError:
            raise
        except OSError as error:
            raise outage(
                "DISK_FAILED",
                f"Cannot use {self.name}: {error.strerror}. "
                "Check its permissions, and the disk's free space.",
            ) from None


def _walk(folder: Path, prefix: str) -> Iterator[str]:
    """Yield the files under `folder`. Unlike `os.walk`, never hold all its names in memory."""
    with os.scandir(folder) as entries:
        for entry in entries:
            if entry.is_dir():
                yield from _walk(folder / entry.name, f"{prefix}{entry.name}/")
            else:
                yield prefix + entry.name


def _make_folder(folder: Path) -> None:
    if not folder.is_dir():
        _make_folder(folder.parent)
        make_private_folder(folder)
        _fsync(folder.parent)


def _fsync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)

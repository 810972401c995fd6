"""A service's files, each written and read whole."""

import abc
import contextlib
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from leitai_common.storage.outages import outage
from leitai_core.files import keep_private, make_private_folder, replacing

_NAME = r"[A-Za-z0-9_][A-Za-z0-9_.:=+@-]*"
_PATH = re.compile(f"{_NAME}(/{_NAME})*")


class Blobs(abc.ABC):
    """Its methods block, and any thread may call them. A path is plain names joined by `/`."""

    name: str
    """Where they are, for messages."""

    @abc.abstractmethod
    def put(self, path: str, data: bytes) -> None:
        """Durable once it returns, and never seen half written."""

    @abc.abstractmethod
    def get(self, path: str) -> bytes:
        """Raises FileNotFoundError if it is absent."""

    @abc.abstractmethod
    def delete(self, paths: Sequence[str]) -> None:
        """Any may be absent already."""

    @abc.abstractmethod
    def paths(self) -> Iterator[str]:
        """In no order. One that is put or deleted meanwhile may or may not be among them."""


def is_path(path: str) -> bool:
    """Whether it means the same in a folder and in a bucket, and stays inside either."""
    return _PATH.fullmatch(path) is not None


def checked(path: str) -> str:
    if not is_path(path):
        raise ValueError(f"{path!r} is not a blob's path")
    return path


class FolderBlobs(Blobs):
    """By hand, because obstore's folders are not flushed to the disk, and rows are."""

    def __init__(self, folder: Path) -> None:
        self.name = str(folder)
        self._folder = folder
        make_private_folder(folder.parent)
        make_private_folder(folder)
        keep_private(folder)

    def put(self, path: str, data: bytes) -> None:
        target = self._folder / checked(path)
        with self._explained():
            _make_folder(target.parent)
            with replacing(target) as draft:
                draft.write_bytes(data)
                _flush(draft)
            _flush(target.parent)

    def get(self, path: str) -> bytes:
        with self._explained():
            return (self._folder / checked(path)).read_bytes()

    def delete(self, paths: Sequence[str]) -> None:
        with self._explained():
            for path in paths:
                (self._folder / checked(path)).unlink(missing_ok=True)

    def paths(self) -> Iterator[str]:
        with self._explained():
            yield from filter(is_path, _walk(self._folder, ""))

    @contextlib.contextmanager
    def _explained(self) -> Iterator[None]:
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
    """Unlike `os.walk`, it does not hold a whole folder's names in memory."""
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
        _flush(folder.parent)


def _flush(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)

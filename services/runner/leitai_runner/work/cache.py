"""Keeps unpacked releases and bots on disk, up to a size."""

import asyncio
import contextlib
import fcntl
import itertools
import secrets
import shutil
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Generic, TypeVar

_T = TypeVar("_T")
_BLOCK_BYTES = 4096


@dataclass
class _Entry(Generic[_T]):
    filling: asyncio.Lock = field(default_factory=asyncio.Lock)
    held: tuple[Path, _T] | None = None
    size: int = 0
    users: int = 0


class Cache(Generic[_T]):
    def __init__(self, folder: Path, max_bytes: int) -> None:
        folder.mkdir()
        self._folder = folder
        self._max_bytes = max_bytes
        self._entries: dict[str, _Entry[_T]] = {}
        """The one that was used longest ago comes first."""

    @contextlib.asynccontextmanager
    async def use(
        self, key: str, fill: Callable[[Path], Awaitable[_T]]
    ) -> AsyncIterator[tuple[Path, _T]]:
        """`fill` makes the folder if it is not here. What is in use is never thrown out."""
        entry = self._entries[key] = self._entries.pop(key, _Entry())
        entry.users += 1
        try:
            async with entry.filling:
                # Whatever tidies the disk may have been here, and a bot would get the blame.
                if entry.held is None or not entry.held[0].exists():
                    entry.held = await self._fill(fill)
                    entry.size = await asyncio.to_thread(_size, entry.held[0])
            yield entry.held
        finally:
            entry.users -= 1
            self._trim()

    async def _fill(self, fill: Callable[[Path], Awaitable[_T]]) -> tuple[Path, _T]:
        folder = self._folder / secrets.token_hex(8)
        try:
            return folder, await fill(folder)
        except BaseException:
            shutil.rmtree(folder, ignore_errors=True)
            raise

    def _trim(self) -> None:
        excess = sum(entry.size for entry in self._entries.values()) - self._max_bytes
        for key, entry in list(self._entries.items()):
            if not entry.users and (excess > 0 or entry.held is None):
                del self._entries[key]
                excess -= entry.size
                if entry.held:
                    shutil.rmtree(entry.held[0], ignore_errors=True)


def _size(folder: Path) -> int:
    return sum(path.lstat().st_size + _BLOCK_BYTES for path in folder.rglob("*"))


@contextlib.contextmanager
def own_folder(parent: Path) -> Iterator[Path]:
    """An empty one that no living runner has. What a killed runner left in it is cleared."""
    parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    for number in itertools.count():
        with (parent / f"{number}.lock").open("w") as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                continue
            folder = parent.resolve() / str(number)
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            try:
                yield folder
            finally:
                shutil.rmtree(folder, ignore_errors=True)
            return

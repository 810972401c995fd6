"""Keeps built downloads in temporary files, so that sending one holds little memory."""

import asyncio
import os
import tempfile
import weakref
from collections.abc import AsyncIterator, Awaitable, Callable, Hashable
from typing import IO

PIECE_BYTES = 64 << 10


class CachedFile:
    """A temporary file that lasts until the cache and its last download have let go of it."""

    def __init__(self) -> None:
        self.file: IO[bytes] = tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, self.file.close)

    @property
    def size(self) -> int:
        return os.fstat(self.file.fileno()).st_size

    async def pieces(self) -> AsyncIterator[bytes]:
        for offset in range(0, self.size, PIECE_BYTES):
            yield await asyncio.to_thread(os.pread, self.file.fileno(), PIECE_BYTES, offset)


class FileCache:
    """Builds one file at a time, and drops the least recently used beyond `max_bytes`."""

    def __init__(self, max_bytes: int) -> None:
        self._max_bytes = max_bytes
        self._files: dict[Hashable, CachedFile] = {}
        self._building = asyncio.Lock()

    async def get(self, key: Hashable, write: Callable[[IO[bytes]], Awaitable[None]]) -> CachedFile:
        """Return the file for `key`, which `write` fills if it is not cached."""
        if key not in self._files:
            async with self._building:
                if key not in self._files:
                    made = CachedFile()
                    await write(made.file)
                    made.file.flush()
                    self._make_room(made.size)
                    self._files[key] = made
        self._files[key] = self._files.pop(key)
        return self._files[key]

    def _make_room(self, size: int) -> None:
        while self._files and size + sum(it.size for it in self._files.values()) > self._max_bytes:
            del self._files[next(iter(self._files))]

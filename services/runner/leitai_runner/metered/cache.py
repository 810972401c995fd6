"""A disk cache of compiled modules and snapshots, which processes share. Each entry is a folder."""

import asyncio
import contextlib
import os
import shutil
import time
from collections.abc import Awaitable, Callable
from pathlib import Path

from leitai_core.digests import digest_of
from leitai_core.errors import Blame, LeitaiError
from leitai_core.system.files import replace
from leitai_core.system.permissions import HOW_TO_MAKE_PRIVATE
from leitai_core.wasm.compile_cache import is_safe_for_code
from leitai_runner.file_lock import locked

MAX_BYTES = 2 << 30
_IN_USE_SECONDS = 600
"""An entry that was asked for this recently may be about to be opened, so is not evicted."""


class Cache:
    def __init__(self, folder: Path, max_bytes: int = MAX_BYTES) -> None:
        """The entries go in a folder of their own, inside `folder`."""
        if not is_safe_for_code(folder):
            message = (
                f"{folder} holds compiled code, and others can reach it. {HOW_TO_MAKE_PRIVATE}."
            )
            raise LeitaiError("CACHE_NOT_PRIVATE", message, Blame.PLATFORM)
        self._folder = folder / "metered"
        self._folder.mkdir(exist_ok=True)
        self._max_bytes = max_bytes

    async def get(self, key: bytes, fill: Callable[[Path], Awaitable[None]]) -> Path:
        """Return the folder for `key`. If it is new, one process fills it while others wait."""
        entry = self._folder / digest_of(key).removeprefix("sha256:")
        if not entry.exists():
            async with locked(entry.with_suffix(".lock")):
                if not entry.exists():
                    await _fill(entry, fill)
                    await asyncio.to_thread(self._trim)
        os.utime(entry)
        return entry

    def _trim(self) -> None:
        """Evict the entries that were used longest ago, until the rest fit."""
        # Another process may be evicting too, and will finish the job. On Windows, an entry that
        # is still open cannot be moved, and is left for the next time.
        with contextlib.suppress(FileNotFoundError, PermissionError):
            used = {it: it.stat().st_mtime for it in self._folder.iterdir() if it.is_dir()}
            room = self._max_bytes
            for entry in sorted(used, key=used.__getitem__, reverse=True):
                room -= sum(file.stat().st_size for file in entry.iterdir())
                if room < 0 and time.time() - used[entry] > _IN_USE_SECONDS:
                    shutil.rmtree(entry.rename(entry.with_suffix(".evicted")))
            for lock in self._folder.glob("*.lock"):
                if time.time() - lock.stat().st_mtime > _IN_USE_SECONDS:
                    lock.unlink()


async def _fill(entry: Path, fill: Callable[[Path], Awaitable[None]]) -> None:
    draft = entry.with_suffix(".draft")
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir()
    try:
        await fill(draft)
        await asyncio.to_thread(_flush, draft)
        await asyncio.to_thread(replace, draft, entry)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _flush(folder: Path) -> None:
    """Write the files to disk, or a power cut could leave damaged code under a good name."""
    for path in folder.iterdir():
        with path.open("r+b") as file:
            os.fsync(file)

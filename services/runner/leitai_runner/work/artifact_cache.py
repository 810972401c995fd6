"""Downloads the releases and built bots that jobs need, and caches them unpacked on disk."""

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

from leitai.v1.referee_pb2 import MatchSpec
from leitai.v1.registry_pb2 import GetReleaseRequest
from leitai_common.rpc.registry_client import RegistryClient
from leitai_core.game.release import Release
from leitai_runner.uploads.built_archive import unpack
from leitai_runner.uploads.recipe import Recipe
from leitai_runner.uploads.source import write_files
from leitai_runner.work.ladder_client import LadderClient

_RELEASE_BYTES = 256 << 20
_BOT_BYTES = 2 << 30
_BLOCK_BYTES = 4096
_T = TypeVar("_T")


class ArtifactCache:
    """Lends jobs the folders of releases and built bots, and fetches those that it lacks."""

    def __init__(self, ladder: LadderClient, registry: RegistryClient, folder: Path) -> None:
        self._ladder = ladder
        self._registry = registry
        self._releases = FolderCache[Release](folder / "releases", _RELEASE_BYTES)
        self._bots = FolderCache[Recipe](folder / "bots", _BOT_BYTES)

    @contextlib.asynccontextmanager
    async def release(self, spec: MatchSpec) -> AsyncIterator[tuple[Path, Release]]:
        digest = spec.release_digest
        if not digest:
            active = await self._registry.release(GetReleaseRequest(game=spec.game))
            digest = active.release_digest

        async def fill(folder: Path) -> Release:
            listed = await self._registry.release(GetReleaseRequest(release_digest=digest))
            files = {path: await self._registry.file(listed, path) for path in listed.files}
            release = Release(files)
            await asyncio.to_thread(write_files, files, folder)
            return release

        async with self._releases.use(digest, fill) as value:
            yield value

    def bot(self, digest: str) -> contextlib.AbstractAsyncContextManager[tuple[Path, Recipe]]:
        async def fill(folder: Path) -> Recipe:
            return await asyncio.to_thread(unpack, await self._ladder.archive(digest), folder)

        return self._bots.use(digest, fill)

    async def source(self, digest: str) -> bytes:
        return await self._ladder.archive(digest)


@dataclass
class _Entry(Generic[_T]):
    filling: asyncio.Lock = field(default_factory=asyncio.Lock)
    value: tuple[Path, _T] | None = None
    size: int = 0
    users: int = 0


class FolderCache(Generic[_T]):
    """A least-recently-used cache of folders, limited by their total size."""

    def __init__(self, folder: Path, max_bytes: int) -> None:
        folder.mkdir()
        self._folder = folder
        self._max_bytes = max_bytes
        self._entries: dict[str, _Entry[_T]] = {}
        """Ordered from least to most recently used."""

    @contextlib.asynccontextmanager
    async def use(
        self, key: str, fill: Callable[[Path], Awaitable[_T]]
    ) -> AsyncIterator[tuple[Path, _T]]:
        """Lend the folder for `key`, which `fill` makes if need be. It is not evicted in use."""
        entry = self._entries[key] = self._entries.pop(key, _Entry())
        entry.users += 1
        try:
            async with entry.filling:
                # A disk cleaner may have removed the folder, and a bot would get the blame.
                if entry.value is None or not entry.value[0].exists():
                    entry.value = await self._fill(fill)
                    entry.size = await asyncio.to_thread(_size, entry.value[0])
            yield entry.value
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
            if not entry.users and (excess > 0 or entry.value is None):
                del self._entries[key]
                excess -= entry.size
                if entry.value:
                    shutil.rmtree(entry.value[0], ignore_errors=True)


def _size(folder: Path) -> int:
    return sum(path.lstat().st_size + _BLOCK_BYTES for path in folder.rglob("*"))


@contextlib.contextmanager
def exclusive_folder(parent: Path) -> Iterator[Path]:
    """Lock an empty folder that no other live runner has, clearing what a killed one left."""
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

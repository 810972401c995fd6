"""Fetches the releases and the built bots that work names, and keeps them at hand."""

import asyncio
import contextlib
from collections.abc import AsyncIterator
from pathlib import Path

from leitai.v1.referee_pb2 import MatchSpec
from leitai.v1.registry_pb2 import GetReleaseRequest
from leitai_common.rpc.registry_client import RegistryClient
from leitai_core.game.release import Release
from leitai_runner.uploads.built import unpack
from leitai_runner.uploads.recipe import Recipe
from leitai_runner.uploads.source import lay_out
from leitai_runner.work.cache import Cache
from leitai_runner.work.ladder_client import LadderClient

_RELEASE_BYTES = 256 << 20
_BOT_BYTES = 2 << 30


class Shelf:
    def __init__(self, ladder: LadderClient, registry: RegistryClient, folder: Path) -> None:
        self._ladder = ladder
        self._registry = registry
        self._releases = Cache[Release](folder / "releases", _RELEASE_BYTES)
        self._bots = Cache[Recipe](folder / "bots", _BOT_BYTES)

    @contextlib.asynccontextmanager
    async def release(self, spec: MatchSpec) -> AsyncIterator[tuple[Path, Release]]:
        digest = spec.release_digest
        if not digest:
            digest = (
                await self._registry.release(GetReleaseRequest(game=spec.game))
            ).release_digest

        async def fill(folder: Path) -> Release:
            listed = await self._registry.release(GetReleaseRequest(release_digest=digest))
            files = {path: await self._registry.file(listed, path) for path in listed.files}
            release = Release(files)
            await asyncio.to_thread(lay_out, files, folder)
            return release

        async with self._releases.use(digest, fill) as held:
            yield held

    def bot(self, digest: str) -> contextlib.AbstractAsyncContextManager[tuple[Path, Recipe]]:
        async def fill(folder: Path) -> Recipe:
            return await asyncio.to_thread(unpack, await self._ladder.archive(digest), folder)

        return self._bots.use(digest, fill)

    async def source(self, digest: str) -> bytes:
        return await self._ladder.archive(digest)

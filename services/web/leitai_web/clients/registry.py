"""Looks up and publishes games in the registry, and caches their files in memory."""

import asyncio
from collections.abc import AsyncIterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from urllib.parse import quote

import msgspec

from leitai.v1 import registry_pb2 as pb
from leitai_common.rpc.registry_client import RegistryClient
from leitai_core.archives import read_archive
from leitai_core.game.manifests import Cartridge, Plugin, parse_manifest
from leitai_core.game.release import (
    MAX_BYTES,
    MAX_FILES,
    SIGNATURES,
    VIEWER,
    Release,
    parse_signatures,
)
from leitai_core.text import decode_text
from leitai_web.errors import not_found

_CACHE_BYTES = 64 << 20


@dataclass(frozen=True)
class Game:
    release: pb.Release

    @property
    def slug(self) -> str:
        return self.release.game

    @cached_property
    def cartridge(self) -> Cartridge:
        return parse_manifest(Cartridge, self.release.cartridge_json)

    @cached_property
    def is_outside(self) -> bool:
        """Whether it runs on an outside engine, which the release does not hold."""
        return parse_manifest(Plugin, self.release.plugin_json).is_outside

    @cached_property
    def manifest(self) -> dict[str, Any]:
        """Return all of cartridge.json, including the keys that are not validated."""
        return msgspec.json.decode(decode_text(self.release.cartridge_json), type=dict)

    @property
    def viewer(self) -> str:
        """Return the URL path of the game's viewer, or an empty string if it has none."""
        address = f"/cartridges/{quote(self.slug)}/{self.release.engine_digest}/{VIEWER}"
        return address if VIEWER in self.release.files else ""


class GameCatalogue:
    def __init__(self, registry: RegistryClient) -> None:
        self._registry = registry
        self._files: dict[str, bytes] = {}

    async def active(self) -> list[Game]:
        return [Game(release) for release in await self._registry.games()]

    async def named(self, slug: str) -> Game:
        return Game(await self._registry.release(pb.GetReleaseRequest(game=slug)))

    async def released(self, digest: str) -> Game:
        return Game(await self._registry.release(pb.GetReleaseRequest(release_digest=digest)))

    async def with_engine(self, slug: str, digest: str) -> Game:
        """Return a release with that engine, preferring the active one so viewers roll back."""
        if (game := await self.named(slug)).release.engine_digest == digest:
            return game
        game = Game(await self._registry.release(pb.GetReleaseRequest(engine_digest=digest)))
        if game.slug != slug:
            raise not_found("That engine is another game's. Check the address.")
        return game

    async def file(self, game: Game, path: str) -> bytes:
        if path not in game.release.files:
            raise not_found(f"The game {game.slug} comes without {path}.")
        digest = game.release.files[path]
        data = self._files.pop(digest, None) or await self._registry.file(game.release, path)
        # The dictionary is in order of use, least recent first.
        self._files[digest] = data
        while sum(map(len, self._files.values())) > _CACHE_BYTES:
            del self._files[next(iter(self._files))]
        return data

    async def files(self, game: Game) -> AsyncIterator[tuple[str, bytes]]:
        """Yield each file of the release with its path, in order, without caching it."""
        for path in sorted(game.release.files):
            yield path, await self._registry.file(game.release, path)

    async def rules(self, game: Game) -> str:
        path = game.cartridge.extras.rules
        return decode_text(await self.file(game, path), "replace") if path else ""

    async def publish(self, archive: bytes) -> Game:
        """Publish and activate a release. The registry cannot check for an admin: callers must."""
        release, signatures = await asyncio.to_thread(_unpack, archive)
        await self._registry.publish(release, signatures)
        return Game(await self._registry.activate(release.digest))


def _unpack(archive: bytes) -> tuple[Release, pb.Signatures]:
    files = read_archive(archive, MAX_FILES + 1, MAX_BYTES)
    signatures = parse_signatures(files.pop(SIGNATURES, b""), "The archive")
    return Release(files), signatures

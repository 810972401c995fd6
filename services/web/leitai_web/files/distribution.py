"""Builds and caches what newcomers download: the wheel, the manual, releases and starter bots."""

import asyncio
import gzip
import io
import logging
import os
import tarfile
import tempfile
import weakref
from collections.abc import AsyncIterator, Awaitable, Callable, Hashable, Mapping
from dataclasses import dataclass
from http import HTTPStatus
from typing import IO

from google.protobuf import json_format

from leitai.v1.registry_pb2 import Signatures
from leitai_core.game.release import SIGNATURES, Release
from leitai_core.keys import is_signed
from leitai_web.clients.registry import Game, GameCatalogue
from leitai_web.errors import HttpError, not_found

PIECE_BYTES = 64 << 10
_log = logging.getLogger(__name__)
_CACHE_BYTES = 512 << 20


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


@dataclass(frozen=True, eq=False)
class Package:
    """The `leitai` package that this site runs."""

    wheel_name: str
    wheel: bytes
    manual: Mapping[str, bytes]
    """The manual's pages and the files that they link to, by their paths in the repository."""


@dataclass(frozen=True)
class PackageBuilder:
    """Blocking functions that the command line supplies, because the site may not import it."""

    read_package: Callable[[], Package]
    languages: tuple[str, ...]
    write_starter: Callable[[Release, str], bytes]
    """Returns a zip of a first bot for the release, in one of `languages`."""


class Distribution:
    """Builds each download once. With no package builder, there are only releases."""

    def __init__(self, games: GameCatalogue, package_builder: PackageBuilder | None) -> None:
        self.languages = package_builder.languages if package_builder else ()
        self._games = games
        self._builder = package_builder
        self._cache = FileCache(_CACHE_BYTES)
        # Read at start-up, since a checkout may change under a running site.
        self._package = asyncio.create_task(asyncio.to_thread(self._read_package))

    async def package(self) -> Package:
        if not (package := await asyncio.shield(self._package)):
            message = "This site could not pack Leitai and its manual. Tell the organiser."
            raise HttpError(HTTPStatus.SERVICE_UNAVAILABLE, "NO_PACKAGE", message)
        return package

    async def release(self, game: Game) -> CachedFile:
        """Return the release as a signed .tar.gz, as `leitai cartridge sign` leaves one."""
        signatures = _best_signatures(game)

        async def write(file: IO[bytes]) -> None:
            # With no name or time in its header, every replica gives the same bytes.
            with (
                gzip.GzipFile("", "wb", 6, file, mtime=0) as packed,
                tarfile.open(fileobj=packed, mode="w") as archive,
            ):
                _add(archive, SIGNATURES, f"{json_format.MessageToJson(signatures)}\n".encode())
                async for path, data in self._games.files(game):
                    await asyncio.to_thread(_add, archive, path, data)

        return await self._cache.get((game.release.release_digest, signatures.key), write)

    async def starter(self, game: Game, language: str) -> CachedFile:
        """Return a zip of a first bot for the release."""
        if not (builder := self._builder) or language not in self.languages:
            choices = ", ".join(self.languages) or "none"
            raise not_found(f"There is no starter in that language. Choose from: {choices}.")

        async def write(file: IO[bytes]) -> None:
            files = {path: data async for path, data in self._games.files(game)}
            await asyncio.to_thread(
                lambda: file.write(builder.write_starter(Release(files), language))
            )

        return await self._cache.get((game.release.release_digest, language), write)

    def _read_package(self) -> Package | None:
        try:
            return self._builder.read_package() if self._builder else None
        except Exception:
            _log.exception("The wheel could not be built, so /start and /manual will fail")
            return None


def _add(archive: tarfile.TarFile, path: str, data: bytes) -> None:
    member = tarfile.TarInfo(path)
    member.size = len(data)
    archive.addfile(member, io.BytesIO(data))


def _best_signatures(game: Game) -> Signatures:
    """Choose the one key's signatures that an archive holds: valid, and if possible not revoked."""
    digest = game.release.release_digest.encode()
    best = min(
        game.release.signatures,
        key=lambda each: (not is_signed(each.key, digest, each.release), each.revoked, each.key),
        default=Signatures(),
    )
    return Signatures(key=best.key, engine=best.engine, release=best.release)

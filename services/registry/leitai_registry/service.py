"""The registry's gRPC service."""

import asyncio
import contextlib
import logging
from collections import defaultdict
from collections.abc import AsyncIterator
from functools import partial
from pathlib import Path

from prometheus_client import Counter

from leitai.v1 import registry_pb2 as pb
from leitai.v1 import registry_pb2_grpc as rpc
from leitai_common.errors import Blame, LeitaiError
from leitai_common.keys import TrustFile
from leitai_common.release import Release, check_signatures, check_size
from leitai_common.rpc import Context, chunks, reporting_errors
from leitai_common.serving import control_listener
from leitai_registry.store import Store

_log = logging.getLogger(__name__)
_PUBLISHED = Counter("leitai_registry_publishes", "Releases offered, by outcome.", ["outcome"])


@contextlib.asynccontextmanager
async def serve_registry(
    *, bind: str, port: int, token: str, folder: Path, trusted: TrustFile
) -> AsyncIterator[str]:
    with contextlib.closing(Store(folder)) as store:
        add = partial(rpc.add_RegistryServiceServicer_to_server, _Service(store, trusted))
        async with control_listener(bind, port, token, "leitai.v1.RegistryService", add) as address:
            yield address


class _Service(rpc.RegistryServiceServicer):
    def __init__(self, store: Store, trusted: TrustFile) -> None:
        self._store = store
        self._trusted = trusted

    async def PublishRelease(
        self, request_iterator: AsyncIterator[pb.PublishReleaseRequest], context: Context
    ) -> pb.PublishReleaseResponse:
        async with reporting_errors(context):
            try:
                files, signatures = await _receive(request_iterator)
                release = await asyncio.to_thread(self._publish, files, signatures)
            except LeitaiError:
                _PUBLISHED.labels("refused").inc()
                raise
        _PUBLISHED.labels("stored").inc()
        _log.info("published %s %s as %s", release.game, release.version, release.release_digest)
        return pb.PublishReleaseResponse(release=release)

    async def ListGames(
        self, request: pb.ListGamesRequest, context: Context
    ) -> pb.ListGamesResponse:
        async with reporting_errors(context):
            return pb.ListGamesResponse(releases=await asyncio.to_thread(self._store.active))

    async def GetRelease(
        self, request: pb.GetReleaseRequest, context: Context
    ) -> pb.GetReleaseResponse:
        async with reporting_errors(context):
            return pb.GetReleaseResponse(release=await asyncio.to_thread(self._find, request))

    async def FetchFiles(
        self, request: pb.FetchFilesRequest, context: Context
    ) -> AsyncIterator[pb.FetchFilesResponse]:
        async with reporting_errors(context):
            which = pb.GetReleaseRequest(release_digest=request.release_digest)
            files = (await asyncio.to_thread(self._find, which)).files
            for path in request.paths or sorted(files):
                if path not in files:
                    raise LeitaiError(
                        "FILE_UNKNOWN",
                        f"The release has no file {path!r}. GetRelease lists its files.",
                        Blame.MISSING,
                    )
                for piece in chunks(await asyncio.to_thread(self._store.blob, files[path])):
                    yield pb.FetchFilesResponse(chunk=pb.FileChunk(path=path, data=piece))

    def _publish(self, files: dict[str, bytes], signatures: pb.Signatures) -> pb.Release:
        release = Release(files)
        check_signatures(
            [signatures],
            self._trusted.read(),
            engine=release.engine_digest,
            release=release.digest,
            blame=Blame.INPUT,
        )
        return self._store.add(release, signatures)

    def _find(self, request: pb.GetReleaseRequest) -> pb.Release:
        match request.WhichOneof("which"):
            case "game":
                kind, name, found = "game", request.game, self._store.active(request.game)
            case "release_digest":
                kind, name = "release", request.release_digest
                found = self._store.by_digest(name)
            case "engine_digest":
                kind, name = "engine", request.engine_digest
                found = self._store.newest_with_engine(name)
            case _:
                raise LeitaiError("BAD_REQUEST", "Give a game, release_digest or engine_digest.")
        if not found:
            raise LeitaiError(
                f"{kind.upper()}_UNKNOWN",
                f"The registry has no {kind} {name}. Add it with `leitai cartridge publish`.",
                Blame.MISSING,
            )
        return found[0]


async def _receive(
    requests: AsyncIterator[pb.PublishReleaseRequest],
) -> tuple[dict[str, bytes], pb.Signatures]:
    files: dict[str, bytearray] = defaultdict(bytearray)
    signatures = pb.Signatures()
    size = 0
    async for request in requests:
        if request.HasField("signatures"):
            signatures = request.signatures
        else:
            files[request.chunk.path] += request.chunk.data
            size += len(request.chunk.data)
            check_size(len(files), size)
    return {path: bytes(data) for path, data in files.items()}, signatures

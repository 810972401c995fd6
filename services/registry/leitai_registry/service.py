"""The registry's gRPC service."""

import asyncio
import contextlib
import logging
from collections import defaultdict
from collections.abc import AsyncIterator
from functools import partial

from leitai.v1 import registry_pb2 as pb
from leitai.v1 import registry_pb2_grpc as rpc
from leitai_common.rpc.client import Context, chunks, in_thread, reporting_errors
from leitai_common.rpc.drain import Drain
from leitai_common.rpc.server import Tls, control_listener
from leitai_common.storage.location import Storage
from leitai_core.errors import LeitaiError
from leitai_core.game.release import check_size
from leitai_core.keys import TrustFile
from leitai_registry import metrics
from leitai_registry.policy import ReleasePolicy
from leitai_registry.store import Store

_log = logging.getLogger(__name__)


@contextlib.asynccontextmanager
async def serve_registry(
    *,
    bind: str,
    port: int,
    token: str,
    storage: Storage,
    trusted: TrustFile,
    tls: Tls | None = None,
    drain: Drain | None = None,
) -> AsyncIterator[str]:
    with contextlib.ExitStack() as stack:
        policy = ReleasePolicy(stack.enter_context(contextlib.closing(Store(storage))), trusted)
        stack.callback(asyncio.create_task(metrics.keep_measuring(policy)).cancel)
        add = partial(rpc.add_RegistryServiceServicer_to_server, _Service(policy))
        async with control_listener(
            bind, port, token, add, "leitai.v1.RegistryService", tls=tls, drain=drain
        ) as address:
            yield address


class _Service(rpc.RegistryServiceServicer):
    def __init__(self, policy: ReleasePolicy) -> None:
        self._policy = policy

    async def PublishRelease(
        self, request_iterator: AsyncIterator[pb.PublishReleaseRequest], context: Context
    ) -> pb.PublishReleaseResponse:
        async with reporting_errors(context):
            try:
                files, signatures = await _receive(request_iterator)
                release = await asyncio.to_thread(self._policy.publish, files, signatures)
            except LeitaiError:
                metrics.REFUSED.inc()
                raise
        metrics.STORED.inc()
        _log.info("published %s %s as %s", release.game, release.version, release.release_digest)
        return pb.PublishReleaseResponse(release=release)

    async def AddSignatures(
        self, request: pb.AddSignaturesRequest, context: Context
    ) -> pb.AddSignaturesResponse:
        digest, signatures = request.release_digest, request.signatures
        release = await in_thread(context, self._policy.add_signatures, digest, signatures)
        return pb.AddSignaturesResponse(release=release)

    async def ActivateRelease(
        self, request: pb.ActivateReleaseRequest, context: Context
    ) -> pb.ActivateReleaseResponse:
        release = await in_thread(context, self._policy.activate, request.release_digest)
        _log.info("activated %s %s", release.game, release.release_digest)
        return pb.ActivateReleaseResponse(release=release)

    async def RollBack(self, request: pb.RollBackRequest, context: Context) -> pb.RollBackResponse:
        release = await in_thread(context, self._policy.roll_back, request.game)
        _log.info("rolled back to %s %s", release.game, release.release_digest)
        return pb.RollBackResponse(release=release)

    async def SetQuarantine(
        self, request: pb.SetQuarantineRequest, context: Context
    ) -> pb.SetQuarantineResponse:
        digest, reason = request.release_digest, request.reason
        release = await in_thread(context, self._policy.quarantine, digest, reason)
        _log.info("set the quarantine of %s %s", release.game, release.release_digest)
        return pb.SetQuarantineResponse(release=release)

    async def SetCeilings(
        self, request: pb.SetCeilingsRequest, context: Context
    ) -> pb.SetCeilingsResponse:
        release = await in_thread(
            context, self._policy.set_ceilings, request.game, request.ceilings
        )
        return pb.SetCeilingsResponse(release=release)

    async def ListReleases(
        self, request: pb.ListReleasesRequest, context: Context
    ) -> pb.ListReleasesResponse:
        releases = await in_thread(context, self._policy.releases, request.game)
        return pb.ListReleasesResponse(releases=releases)

    async def ListGames(
        self, request: pb.ListGamesRequest, context: Context
    ) -> pb.ListGamesResponse:
        return pb.ListGamesResponse(releases=await in_thread(context, self._policy.games))

    async def GetRelease(
        self, request: pb.GetReleaseRequest, context: Context
    ) -> pb.GetReleaseResponse:
        return pb.GetReleaseResponse(release=await in_thread(context, self._policy.find, request))

    async def FetchFiles(
        self, request: pb.FetchFilesRequest, context: Context
    ) -> AsyncIterator[pb.FetchFilesResponse]:
        release = await in_thread(context, self._policy.by_digest, request.release_digest)
        for path in request.paths or sorted(release.files):
            for piece in chunks(await in_thread(context, self._policy.file, release, path)):
                yield pb.FetchFilesResponse(chunk=pb.FileChunk(path=path, data=piece))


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

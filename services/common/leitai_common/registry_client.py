"""The registry, as the host, the referee and the command line call it."""

from collections.abc import Iterator

from leitai.v1 import registry_pb2 as pb
from leitai.v1.registry_pb2_grpc import RegistryServiceStub
from leitai_common.release import Release
from leitai_common.rpc import Peer, chunks

_ASK_SECONDS = 30
_TRANSFER_SECONDS = 600


class RegistryClient:
    def __init__(self, peer: Peer) -> None:
        self._peer = peer
        self._stub = RegistryServiceStub(peer.channel)

    async def publish(self, release: Release, signatures: pb.Signatures) -> pb.Release:
        def requests() -> Iterator[pb.PublishReleaseRequest]:
            yield pb.PublishReleaseRequest(signatures=signatures)
            for path, data in release.files.items():
                for piece in chunks(data):
                    yield pb.PublishReleaseRequest(chunk=pb.FileChunk(path=path, data=piece))

        with self._peer.errors():
            # A cheap call first: a refusal in mid-upload can surface as a broken stream instead.
            await self.games()
            response = await self._stub.PublishRelease(
                requests(), metadata=self._peer.metadata, timeout=_TRANSFER_SECONDS
            )
        return response.release

    async def games(self) -> list[pb.Release]:
        with self._peer.errors():
            response = await self._stub.ListGames(
                pb.ListGamesRequest(), metadata=self._peer.metadata, timeout=_ASK_SECONDS
            )
        return list(response.releases)

    async def release(self, which: pb.GetReleaseRequest) -> pb.Release:
        with self._peer.errors():
            response = await self._stub.GetRelease(
                which, metadata=self._peer.metadata, timeout=_ASK_SECONDS
            )
        return response.release

    async def file(self, release_digest: str, path: str) -> bytes:
        request = pb.FetchFilesRequest(release_digest=release_digest, paths=[path])
        with self._peer.errors():
            call = self._stub.FetchFiles(
                request, metadata=self._peer.metadata, timeout=_TRANSFER_SECONDS
            )
            return b"".join([response.chunk.data async for response in call])

"""A gRPC client of the registry, the service that stores games' releases."""

from collections.abc import Awaitable, Callable, Iterator
from typing import TypeVar

from leitai.v1 import registry_pb2 as pb
from leitai.v1.registry_pb2_grpc import RegistryServiceStub
from leitai_common.rpc.client import Peer, chunks
from leitai_core.errors import Blame, LeitaiError
from leitai_core.game.release import CARTRIDGE, Release, check_bytes, mismatch, release_digest

_T = TypeVar("_T")
_CALL_SECONDS = 30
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

        # A cheap call first: a refusal in mid-upload can surface as a broken stream instead.
        await self.games()
        response = await self._peer.call(self._stub.PublishRelease, requests(), _TRANSFER_SECONDS)
        return response.release

    async def add_signatures(self, digest: str, signatures: pb.Signatures) -> pb.Release:
        request = pb.AddSignaturesRequest(release_digest=digest, signatures=signatures)
        return (await self._call(self._stub.AddSignatures, request)).release

    async def activate(self, digest: str) -> pb.Release:
        request = pb.ActivateReleaseRequest(release_digest=digest)
        return (await self._call(self._stub.ActivateRelease, request)).release

    async def roll_back(self, game: str) -> pb.Release:
        return (await self._call(self._stub.RollBack, pb.RollBackRequest(game=game))).release

    async def quarantine(self, digest: str, reason: str) -> pb.Release:
        request = pb.SetQuarantineRequest(release_digest=digest, reason=reason)
        return (await self._call(self._stub.SetQuarantine, request)).release

    async def set_ceilings(self, game: str, ceilings: pb.Ceilings) -> pb.Release:
        request = pb.SetCeilingsRequest(game=game, ceilings=ceilings)
        return (await self._call(self._stub.SetCeilings, request)).release

    async def games(self) -> list[pb.Release]:
        return list((await self._call(self._stub.ListGames, pb.ListGamesRequest())).releases)

    async def releases(self, game: str = "") -> list[pb.Release]:
        request = pb.ListReleasesRequest(game=game)
        return list((await self._call(self._stub.ListReleases, request)).releases)

    async def release(self, which: pb.GetReleaseRequest) -> pb.Release:
        """Look up a release, and check its file list and cartridge.json against its digest."""
        release = (await self._call(self._stub.GetRelease, which)).release
        if release_digest(release.files) != (which.release_digest or release.release_digest):
            raise mismatch("the list of files")
        check_bytes(CARTRIDGE, release.cartridge_json, release.files[CARTRIDGE])
        return release

    async def stored(self, digest: str) -> pb.Release | None:
        """Return the release, or None if it is missing or damaged and needs publishing again."""
        return await self._if_intact(pb.GetReleaseRequest(release_digest=digest))

    async def has_engine(self, digest: str) -> bool:
        return await self._if_intact(pb.GetReleaseRequest(engine_digest=digest)) is not None

    async def file(self, release: pb.Release, path: str) -> bytes:
        request = pb.FetchFilesRequest(release_digest=release.release_digest, paths=[path])
        with self._peer.errors():
            call = self._stub.FetchFiles(
                request, metadata=self._peer.metadata, timeout=_TRANSFER_SECONDS
            )
            data = b"".join([response.chunk.data async for response in call])
        check_bytes(path, data, release.files.get(path, ""))
        return data

    async def _if_intact(self, which: pb.GetReleaseRequest) -> pb.Release | None:
        try:
            return await self.release(which)
        except LeitaiError as error:
            if error.blame not in (Blame.MISSING, Blame.CARTRIDGE):
                raise
            return None

    async def _call(self, method: Callable[..., Awaitable[_T]], request: object) -> _T:
        return await self._peer.call(method, request, _CALL_SECONDS)

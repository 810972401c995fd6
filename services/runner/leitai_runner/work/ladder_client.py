"""The runner's client of the ladder's WorkService: claims, leases, archives and reports."""

from collections.abc import Iterator, Mapping

from leitai.v1 import work_pb2 as pb
from leitai.v1.registry_pb2 import FileChunk
from leitai.v1.work_pb2_grpc import WorkServiceStub
from leitai_common.rpc.client import Peer, chunks
from leitai_core.digests import digest_of
from leitai_core.errors import Blame, LeitaiError

_CLAIM_SECONDS = 30
_TRANSFER_SECONDS = 600


class LadderClient:
    def __init__(self, peer: Peer) -> None:
        self._peer = peer
        self._stub = WorkServiceStub(peer.channel)

    async def claim(self, request: pb.ClaimWorkRequest) -> pb.Work | None:
        with self._peer.errors():
            response = await self._stub.ClaimWork(
                request, metadata=self._peer.metadata, timeout=_CLAIM_SECONDS
            )
        return response.work if response.HasField("work") else None

    async def renew(self, lease: str, seconds: float) -> None:
        with self._peer.errors():
            await self._stub.RenewLease(
                pb.RenewLeaseRequest(lease=lease), metadata=self._peer.metadata, timeout=seconds
            )

    async def archive(self, digest: str) -> bytes:
        with self._peer.errors():
            call = self._stub.FetchArchive(
                pb.FetchArchiveRequest(digest=digest),
                metadata=self._peer.metadata,
                timeout=_TRANSFER_SECONDS,
            )
            data = b"".join([response.data async for response in call])
        if digest_of(data) != digest:
            raise LeitaiError(
                "DIGEST_MISMATCH",
                f"The ladder's copy of {digest} is damaged. Restore it, or upload the bot again.",
                Blame.PLATFORM,
            )
        return data

    async def report(self, report: pb.Report, files: Mapping[str, bytes]) -> bool:
        def requests() -> Iterator[pb.ReportWorkRequest]:
            yield pb.ReportWorkRequest(report=report)
            for path, data in files.items():
                for piece in chunks(data):
                    yield pb.ReportWorkRequest(chunk=FileChunk(path=path, data=piece))

        with self._peer.errors():
            response = await self._stub.ReportWork(
                requests(), metadata=self._peer.metadata, timeout=_TRANSFER_SECONDS
            )
        return response.accepted

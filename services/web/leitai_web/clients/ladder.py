"""A gRPC client of the ladder, which makes each call with one visitor's credential."""

import re
from collections.abc import AsyncGenerator, Awaitable, Callable, Sequence
from typing import TypeVar

from google.protobuf.message import Message

from leitai.v1.accounts_pb2_grpc import AccountServiceStub
from leitai.v1.entries_pb2 import DownloadRequest, DownloadResponse
from leitai.v1.entries_pb2_grpc import EntryServiceStub
from leitai.v1.seasons_pb2 import ListSeasonsRequest, Season
from leitai.v1.seasons_pb2_grpc import SeasonServiceStub
from leitai.v1.site_pb2_grpc import SiteServiceStub
from leitai_common.rpc.client import CREDENTIAL, Peer

_T = TypeVar("_T")
_CREDENTIAL = re.compile(r"[!-~]{1,500}")
_CALL_SECONDS = 120
_TRANSFER_SECONDS = 1800


class LadderStubs:
    def __init__(self, peer: Peer) -> None:
        self.peer = peer
        self.accounts = AccountServiceStub(peer.channel)
        self.seasons = SeasonServiceStub(peer.channel)
        self.entries = EntryServiceStub(peer.channel)
        self.site = SiteServiceStub(peer.channel)


class LadderClient:
    def __init__(self, stubs: LadderStubs, credential: str) -> None:
        self.accounts, self.seasons, self.entries = stubs.accounts, stubs.seasons, stubs.entries
        self.site = stubs.site
        # Text that gRPC metadata cannot carry is not a valid credential, so drop it.
        self.credential = credential if _CREDENTIAL.fullmatch(credential) else ""
        self._peer = stubs.peer
        self._metadata: tuple[tuple[str, str], ...] = stubs.peer.metadata
        if self.credential:
            self._metadata += ((CREDENTIAL, self.credential),)

    async def call(self, method: Callable[..., Awaitable[_T]], request: Message) -> _T:
        with self._peer.errors():
            return await method(request, metadata=self._metadata, timeout=_CALL_SECONDS)

    async def send(self, request: Message) -> Message:
        """Call the RPC that the request's type is named after."""
        name = request.DESCRIPTOR.name.removesuffix("Request")
        stubs = (self.accounts, self.seasons, self.entries, self.site)
        [method] = (getattr(stub, name) for stub in stubs if hasattr(stub, name))
        response: Message = await self.call(method, request)
        return response

    async def list_seasons(self, game: str = "") -> Sequence[Season]:
        """Return the seasons of one game, or by default of all."""
        return (await self.call(self.seasons.ListSeasons, ListSeasonsRequest(game=game))).seasons

    async def download(self, request: DownloadRequest) -> AsyncGenerator[DownloadResponse]:
        call = self.entries.Download(request, metadata=self._metadata, timeout=_TRANSFER_SECONDS)
        try:
            with self._peer.errors():
                async for piece in call:
                    yield piece
        finally:
            call.cancel()

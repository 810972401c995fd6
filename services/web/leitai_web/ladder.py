"""The ladder, called for one visitor."""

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
_ASK_SECONDS = 120
_TRANSFER_SECONDS = 1800


class Stubs:
    def __init__(self, peer: Peer) -> None:
        self.peer = peer
        self.accounts = AccountServiceStub(peer.channel)
        self.seasons = SeasonServiceStub(peer.channel)
        self.entries = EntryServiceStub(peer.channel)
        self.site = SiteServiceStub(peer.channel)


class Ladder:
    def __init__(self, stubs: Stubs, credential: str) -> None:
        self.accounts, self.seasons, self.entries = stubs.accounts, stubs.seasons, stubs.entries
        self.site = stubs.site
        # What gRPC could not carry is no credential of the ladder's.
        self.credential = credential if _CREDENTIAL.fullmatch(credential) else ""
        self._peer = stubs.peer
        self._metadata: tuple[tuple[str, str], ...] = stubs.peer.metadata
        if self.credential:
            self._metadata += ((CREDENTIAL, self.credential),)

    async def ask(self, method: Callable[..., Awaitable[_T]], request: Message) -> _T:
        with self._peer.errors():
            return await method(request, metadata=self._metadata, timeout=_ASK_SECONDS)

    async def send(self, request: Message) -> Message:
        """Make the call that the request is named after."""
        name = request.DESCRIPTOR.name.removesuffix("Request")
        stubs = (self.accounts, self.seasons, self.entries, self.site)
        [method] = (getattr(stub, name) for stub in stubs if hasattr(stub, name))
        response: Message = await self.ask(method, request)
        return response

    async def list_seasons(self, game: str = "") -> Sequence[Season]:
        """Those of every game, unless one is named."""
        return (await self.ask(self.seasons.ListSeasons, ListSeasonsRequest(game=game))).seasons

    async def download(self, request: DownloadRequest) -> AsyncGenerator[DownloadResponse]:
        call = self.entries.Download(request, metadata=self._metadata, timeout=_TRANSFER_SECONDS)
        try:
            with self._peer.errors():
                async for piece in call:
                    yield piece
        finally:
            call.cancel()

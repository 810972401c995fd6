"""Runs a referee and a cartridge host in this process, for matches on the user's own machine."""

import contextlib
import secrets
from collections.abc import AsyncIterator
from dataclasses import dataclass

from leitai.v1 import registry_pb2 as pb
from leitai_cartridge_host.host import Host
from leitai_common.rpc.addresses import LOOPBACK
from leitai_common.rpc.client import Peer
from leitai_common.rpc.framed import serve_frames
from leitai_core.errors import Blame, LeitaiError
from leitai_core.game.release import CARTRIDGE, PLUGIN, Release
from leitai_core.local import home
from leitai_core.local.catalogue import find_adapter
from leitai_core.local.played_engines import keep_played
from leitai_core.wasm.component import Compiler
from leitai_referee.service import Served, serve_referee


class LocalRegistry:
    """A `ReleaseSource` that holds its releases in memory, signed with the user's own key."""

    def __init__(self) -> None:
        self._releases: dict[str, Release] = {}
        self._listed: list[pb.Release] = []

    def add(self, release: Release) -> None:
        self._releases[release.digest] = release
        self._listed.append(
            pb.Release(
                game=release.cartridge.game,
                version=release.cartridge.version,
                release_digest=release.digest,
                engine_digest=release.engine_digest,
                files=release.digests,
                signatures=[release.sign(home.key("publisher"))],
                plugin_json=release.files[PLUGIN],
                cartridge_json=release.files[CARTRIDGE],
            )
        )

    async def release(self, which: pb.GetReleaseRequest) -> pb.Release:
        for each in self._listed:
            if which.release_digest == each.release_digest:
                return each
            if which.engine_digest == each.engine_digest:
                return each
        code = "GAME_UNKNOWN" if which.game else "RELEASE_UNKNOWN"
        raise LeitaiError(code, "That game or release is not being played.", Blame.MISSING)

    async def file(self, release: pb.Release, path: str) -> bytes:
        return self._releases[release.release_digest].files[path]


@dataclass(frozen=True)
class Local:
    registry: LocalRegistry
    host: Host

    @contextlib.asynccontextmanager
    async def referee(
        self, token: str | None = None, *, over_socket: bool = False
    ) -> AsyncIterator[Peer]:
        """Serve a referee on loopback. It calls the host directly, with no socket.

        Unless `over_socket` is set, matches are opened and run with none either.
        """
        async with self._serve(token, over_socket=over_socket) as (peer, _):
            yield peer

    @contextlib.asynccontextmanager
    async def framed_referee(self) -> AsyncIterator[tuple[Peer, str]]:
        """Serve a referee, and also yield an address at which Python bots join without gRPC."""
        async with self._serve(None) as (peer, served), serve_frames(served.seats.Play) as address:
            yield peer, address

    @contextlib.asynccontextmanager
    async def _serve(
        self, token: str | None, *, over_socket: bool = False
    ) -> AsyncIterator[tuple[Peer, Served]]:
        token = token or secrets.token_hex(24)
        async with (
            serve_referee(
                self.registry,
                self.host.stream,
                home.key("referee"),
                token=token,
                bind=LOOPBACK,
                port=0,
                bot_bind=LOOPBACK,
                bot_port=0,
            ) as served,
            Peer(
                "referee", served.control, token, servicer=None if over_socket else served.service
            ) as peer,
        ):
            yield peer, served


@contextlib.asynccontextmanager
async def local_services(release: Release) -> AsyncIterator[Local]:
    """Start a cartridge host for `release`, and keep its engine for the replays to come."""
    keep_played(release)
    registry = LocalRegistry()
    registry.add(release)
    compiler = Compiler(cache=home.cache_folder())
    adapter = find_adapter(release.cartridge.game) if release.outside else None
    host = Host(registry, home.trusted("publisher"), compiler, [adapter] if adapter else [])
    with contextlib.closing(host):
        yield Local(registry, host)

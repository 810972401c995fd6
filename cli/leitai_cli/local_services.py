"""The three services in this process: the very code that is hosted, on the user's own state."""

import contextlib
import secrets
from collections.abc import AsyncIterator
from dataclasses import dataclass

from leitai_cartridge_host.host import Host
from leitai_common.rpc.client import Peer
from leitai_common.rpc.registry_client import RegistryClient
from leitai_common.rpc.server import LOOPBACK
from leitai_common.storage.location import Storage
from leitai_core.game.release import Release
from leitai_core.local import home
from leitai_core.wasm.component import Compiler
from leitai_referee.service import serve_referee
from leitai_registry.service import serve_registry


@dataclass(frozen=True)
class Local:
    registry: RegistryClient
    host: Host
    token: str

    async def install(self, release: Release) -> None:
        """Sign a release that the user named, and keep it: its replays will need it."""
        key = home.key("publisher")
        known = await self.registry.stored(release.digest)
        is_signed = known and any(each.key == key.public for each in known.signatures)
        if known and is_signed and not known.HasField("quarantine"):
            return
        await self.registry.publish(release, release.sign(key))

    @contextlib.asynccontextmanager
    async def referee(self) -> AsyncIterator[Peer]:
        """A referee whose calls to the host, made on every tick, skip the socket."""
        async with (
            serve_referee(
                self.registry,
                lambda: contextlib.nullcontext(self.host.invoke),
                home.key("referee"),
                token=self.token,
                bind=LOOPBACK,
                port=0,
                bot_bind=LOOPBACK,
                bot_port=0,
            ) as addresses,
            Peer("referee", addresses.control, self.token) as peer,
        ):
            yield peer


@contextlib.asynccontextmanager
async def local_services(*releases: Release) -> AsyncIterator[Local]:
    """A registry that holds `releases`, and a cartridge host."""
    token = secrets.token_hex(24)
    trusted = home.trusted("publisher")
    async with (
        serve_registry(
            bind=LOOPBACK,
            port=0,
            token=token,
            storage=Storage(home.played_folder()),
            trusted=trusted,
        ) as address,
        Peer("registry", address, token) as peer,
    ):
        registry = RegistryClient(peer)
        with contextlib.closing(
            Host(registry, trusted, Compiler(cache=home.cache_folder()))
        ) as host:
            local = Local(registry, host, token)
            for release in releases:
                await local.install(release)
            yield local

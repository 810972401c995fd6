"""Puts the registry, the host, the referee and the ladder together, each to run alone."""

import asyncio
import contextlib
from collections.abc import AsyncIterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from leitai.v1.registry_pb2 import GetReleaseRequest
from leitai_cli.serve.service_process import ADMIN_PASSWORD, Addresses, Daemon
from leitai_common.rpc.registry_client import RegistryClient
from leitai_core.errors import LeitaiError
from leitai_core.local import home
from leitai_core.wasm.ceilings import Ceilings

if TYPE_CHECKING:
    from leitai_common.storage.location import Storage
    from leitai_referee.capacity import Capacity
    from leitai_referee.door_config import DoorConfig


@dataclass(frozen=True)
class BotListener:
    bind: str
    port: int | None
    address: str | None
    door: "DoorConfig"


@dataclass(frozen=True)
class Hosts:
    address: str
    failover_seconds: int


@dataclass(frozen=True)
class FirstAdmin:
    password: str | None
    reset: bool


@contextlib.asynccontextmanager
async def registry(
    daemon: Daemon, storage: "Storage", trusted_keys: Path | None
) -> AsyncIterator[Addresses]:
    from leitai_registry.service import serve_registry

    trusted = home.trusted("publisher", trusted_keys)
    async with serve_registry(storage=storage, trusted=trusted, **daemon.control()) as address:
        yield {"control": address}


@contextlib.asynccontextmanager
async def host(
    daemon: Daemon,
    registry_address: str,
    trusted_keys: Path | None,
    ceilings: Ceilings,
    cache: Path | None,
    preload: list[str],
) -> AsyncIterator[Addresses]:
    from leitai_cartridge_host.host import Host
    from leitai_cartridge_host.service import serve_host
    from leitai_core.wasm.component import Compiler

    trusted = home.trusted("publisher", trusted_keys)
    compiler = Compiler(ceilings, cache or home.cache_folder())
    async with daemon.peer("registry", registry_address) as peer:
        client = RegistryClient(peer)
        with contextlib.closing(Host(client, trusted, compiler)) as core:
            for game in preload:
                release = await client.release(GetReleaseRequest(game=game))
                await core.loader.admit(release.release_digest)
            with contextlib.suppress(LeitaiError):
                await core.loader.warm_up(await client.games())
            async with serve_host(
                core, lag_monitor=daemon.lag_monitor, **daemon.control()
            ) as address:
                yield {"control": address}


@contextlib.asynccontextmanager
async def referee(
    daemon: Daemon,
    bots: BotListener,
    registry_address: str,
    hosts: Hosts,
    key: Path | None,
    capacity: "Capacity",
) -> AsyncIterator[Addresses]:
    from leitai_common.rpc.host_client import host_stream
    from leitai_referee.metrics import FAILOVERS
    from leitai_referee.service import serve_referee

    async with (
        daemon.peer("registry", registry_address) as registry_peer,
        daemon.peer("cartridge host", hosts.address, is_replaceable=True) as host_peer,
        serve_referee(
            RegistryClient(registry_peer),
            lambda: host_stream(host_peer, hosts.failover_seconds, FAILOVERS.inc),
            home.key("referee", key),
            bot_bind=bots.bind,
            bot_port=daemon.beside(bots.port, 2),
            bot_address=bots.address,
            door=bots.door,
            capacity=capacity,
            **daemon.control(),
        ) as addresses,
    ):
        yield addresses._asdict()


@contextlib.asynccontextmanager
async def ladder(
    daemon: Daemon,
    storage: "Storage",
    registry_address: str,
    host_address: str,
    admin: FirstAdmin,
    lease_seconds: float,
) -> AsyncIterator[Addresses]:
    from leitai_ladder.bootstrap import ensure_admin, open_first_seasons
    from leitai_ladder.context import Ladder
    from leitai_ladder.game_client import GameClient
    from leitai_ladder.service import serve_ladder
    from leitai_ladder.tables import MIGRATIONS

    async with contextlib.AsyncExitStack() as stack:
        enter = stack.enter_async_context
        registry_peer = await enter(daemon.peer("registry", registry_address))
        host_peer = await enter(daemon.peer("cartridge host", host_address, is_replaceable=True))
        database = storage.open_database("ladder", MIGRATIONS)
        stack.callback(database.close)
        games = GameClient(RegistryClient(registry_peer), host_peer)
        core = Ladder(database, storage.open_blobs("ladder"), games, lease_seconds=lease_seconds)
        address = await enter(serve_ladder(core, **daemon.control()))
        await asyncio.to_thread(open_first_seasons, core)
        password = await asyncio.to_thread(ensure_admin, core, admin.password, reset=admin.reset)
        yield {"control": address} | ({ADMIN_PASSWORD: password} if password else {})

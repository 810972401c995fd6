"""Puts each service together to run alone, with its log and its metrics."""

import asyncio
import contextlib
import json
import logging
from collections.abc import AsyncIterator
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import prometheus_client

from leitai.v1.registry_pb2 import GetReleaseRequest
from leitai_cartridge_host.ceilings import Ceilings
from leitai_cli import home
from leitai_cli.output import report
from leitai_cli.running import run
from leitai_common.registry_client import RegistryClient
from leitai_common.rpc import Peer
from leitai_common.serving import cannot_listen, join_address

if TYPE_CHECKING:
    from leitai_common.storage import Storage

Addresses = dict[str, str]
ADMIN_PASSWORD = "admin_password"
"""Among a ladder's addresses, on the one start that makes it up."""


@dataclass(frozen=True)
class Listening:
    bind: str
    port: int
    metrics_port: int | None
    token: str | None

    def beside(self, given: int | None, offset: int) -> int:
        """A further port follows the control port, so that one flag moves a whole service."""
        if given is not None:
            return given
        return self.port + offset if self.port else 0


@dataclass(frozen=True)
class BotListener:
    bind: str
    port: int | None
    address: str | None


@dataclass(frozen=True)
class FirstAdmin:
    password: str | None
    reset: bool


def first_password_line(password: str) -> str:
    return f"Sign in as admin, with the password {password} (it is shown only now)."


def serve(
    name: str,
    listening: Listening,
    service: contextlib.AbstractAsyncContextManager[Addresses],
    as_json: bool,
) -> None:
    """Run until a signal comes. One line on standard output says that it is ready, and where."""
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(levelname)s %(message)s")
    logging.getLogger("alembic").setLevel(logging.WARNING)

    async def until_stopped() -> None:
        async with service as addresses:
            addresses["metrics"] = _serve_metrics(listening)
            report(*([json.dumps(addresses)] if as_json else _ready_lines(name, addresses)))
            await asyncio.Event().wait()

    run(until_stopped(), stopping_is_success=True)


def _ready_lines(name: str, addresses: Addresses) -> list[str]:
    password = addresses.pop(ADMIN_PASSWORD, None)
    listeners = ", ".join(f"{what} {address}" for what, address in addresses.items())
    ready = f"The {name} is ready: {listeners}"
    return [ready, first_password_line(password)] if password else [ready]


def _serve_metrics(listening: Listening) -> str:
    port = listening.beside(listening.metrics_port, 1)
    prometheus_client.disable_created_metrics()  # type: ignore[no-untyped-call]
    try:
        server, _ = prometheus_client.start_http_server(port, listening.bind)
    except (OSError, OverflowError):
        raise cannot_listen(listening.bind, port) from None
    return f"http://{join_address(listening.bind, server.server_port)}/metrics"


@contextlib.asynccontextmanager
async def registry(
    listening: Listening, storage: "Storage", trusted_keys: Path | None
) -> AsyncIterator[Addresses]:
    from leitai_registry.service import serve_registry

    async with serve_registry(
        bind=listening.bind,
        port=listening.port,
        token=home.token(listening.token),
        storage=storage,
        trusted=home.trusted("publisher", trusted_keys),
    ) as address:
        yield {"control": address}


@contextlib.asynccontextmanager
async def host(
    listening: Listening,
    registry_address: str,
    trusted_keys: Path | None,
    ceilings: Ceilings,
    cache: Path | None,
    preload: list[str],
) -> AsyncIterator[Addresses]:
    from leitai_cartridge_host.host import Host
    from leitai_cartridge_host.sandbox import Sandbox
    from leitai_cartridge_host.service import serve_host

    token = home.token(listening.token)
    trusted = home.trusted("publisher", trusted_keys)
    sandbox = Sandbox(ceilings, cache or home.cache_folder())
    async with Peer("registry", registry_address, token) as peer:
        client = RegistryClient(peer)
        with contextlib.closing(Host(client, trusted, sandbox)) as core:
            for game in preload:
                release = await client.release(GetReleaseRequest(game=game))
                await core.loader.admit(release.release_digest)
            async with serve_host(
                core, bind=listening.bind, port=listening.port, token=token
            ) as address:
                yield {"control": address}


@contextlib.asynccontextmanager
async def referee(
    listening: Listening,
    bots: BotListener,
    registry_address: str,
    host_address: str,
    key: Path | None,
) -> AsyncIterator[Addresses]:
    from leitai_common.host_client import host_stream
    from leitai_referee.service import serve_referee

    token = home.token(listening.token)
    async with (
        Peer("registry", registry_address, token) as registry_peer,
        Peer("cartridge host", host_address, token) as host_peer,
        serve_referee(
            RegistryClient(registry_peer),
            lambda: host_stream(host_peer),
            home.key("referee", key),
            token=token,
            bind=listening.bind,
            port=listening.port,
            bot_bind=bots.bind,
            bot_port=listening.beside(bots.port, 2),
            bot_address=bots.address,
        ) as addresses,
    ):
        yield addresses._asdict()


@contextlib.asynccontextmanager
async def ladder(
    listening: Listening,
    storage: "Storage",
    registry_address: str,
    host_address: str,
    admin: FirstAdmin,
    lease_seconds: float,
) -> AsyncIterator[Addresses]:
    from leitai_ladder.founding import ensure_admin, open_first_seasons
    from leitai_ladder.games import Games
    from leitai_ladder.ladder import Ladder
    from leitai_ladder.service import serve_ladder
    from leitai_ladder.tables import MIGRATIONS

    token = home.token(listening.token)
    async with contextlib.AsyncExitStack() as stack:
        enter = stack.enter_async_context
        registry_peer = await enter(Peer("registry", registry_address, token))
        host_peer = await enter(Peer("cartridge host", host_address, token))
        database = storage.open_database("ladder", MIGRATIONS)
        stack.callback(database.close)
        games = Games(RegistryClient(registry_peer), host_peer)
        core = Ladder(database, storage.open_blobs("ladder"), games, lease_seconds=lease_seconds)
        address = await enter(
            serve_ladder(core, bind=listening.bind, port=listening.port, token=token)
        )
        await asyncio.to_thread(open_first_seasons, core)
        password = await asyncio.to_thread(ensure_admin, core, admin.password, reset=admin.reset)
        yield {"control": address} | ({ADMIN_PASSWORD: password} if password else {})

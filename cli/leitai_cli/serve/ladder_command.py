"""`leitai serve ladder`: runs the service that keeps accounts, seasons and ratings."""

import contextlib
from collections.abc import AsyncIterator
from typing import Annotated

from leitai_cli import options
from leitai_cli.output import JsonFlag
from leitai_cli.serve import shared_flags
from leitai_cli.serve.shared_flags import LOOPBACK, setting


def ladder(
    bind: shared_flags.Bind = LOOPBACK,
    port: shared_flags.Port = options.LADDER_PORT,
    metrics_port: shared_flags.MetricsPort = None,
    token: options.Token = None,
    registry: options.RegistryAddress = options.REGISTRY_ADDRESS,
    cartridge_host: shared_flags.HostAddress = options.HOST_ADDRESS,
    data: shared_flags.Data = None,
    database: shared_flags.DatabaseUrl = None,
    blobs: shared_flags.BlobsUrl = None,
    migrate: shared_flags.Migrate = True,
    admin_password: shared_flags.AdminPassword = None,
    reset_admin: shared_flags.ResetAdmin = False,
    metered_only: shared_flags.MeteredOnly = False,
    lease_seconds: Annotated[
        int, setting("LEASE_SECONDS", "N", "How long a runner may be silent.", min=1, max=3600)
    ] = 30,
    service_tls: shared_flags.ServiceTls = None,
    drain_seconds: shared_flags.DrainSeconds = shared_flags.DRAIN_SECONDS,
    log_format: shared_flags.LogFormat = "text",
    as_json: JsonFlag = False,
) -> None:
    """Keep accounts, seasons and ratings, and hand out work."""
    import asyncio

    from leitai_cli.serve.service_process import ADMIN_PASSWORD, Addresses, ServiceProcess
    from leitai_common.rpc.registry_client import RegistryClient
    from leitai_common.storage.location import Storage
    from leitai_core.local import home
    from leitai_ladder.bootstrap import ensure_admin, open_first_seasons
    from leitai_ladder.context import Ladder
    from leitai_ladder.game_client import GameClient
    from leitai_ladder.service import serve_ladder
    from leitai_ladder.tables import MIGRATIONS

    process = ServiceProcess("ladder", bind, port, metrics_port, token, service_tls)
    storage = Storage(data or home.ladder_folder(), database, blobs, migrate)

    @contextlib.asynccontextmanager
    async def service() -> AsyncIterator[Addresses]:
        async with contextlib.AsyncExitStack() as stack:
            enter = stack.enter_async_context
            registry_peer = await enter(process.peer("registry", registry))
            host_peer = await enter(
                process.peer("cartridge host", cartridge_host, is_replaceable=True)
            )
            db = storage.open_database("ladder", MIGRATIONS)
            stack.callback(db.close)
            games = GameClient(RegistryClient(registry_peer), host_peer)
            core = Ladder(db, storage.open_blobs("ladder"), games, lease_seconds=lease_seconds)
            address = await enter(serve_ladder(core, **process.control_listener()))
            await asyncio.to_thread(open_first_seasons, core, metered=metered_only)
            password = await asyncio.to_thread(
                ensure_admin, core, admin_password, reset=reset_admin
            )
            yield {"control": address} | ({ADMIN_PASSWORD: password} if password else {})

    process.serve(service(), drain_seconds, log_format, as_json)

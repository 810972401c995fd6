"""`leitai serve referee`: runs the service that referees matches."""

import contextlib
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Annotated

from leitai_cli import options
from leitai_cli.output import JsonFlag
from leitai_cli.serve import shared_flags
from leitai_cli.serve.shared_flags import LOOPBACK, port_setting, setting


def referee(
    bind: shared_flags.Bind = LOOPBACK,
    port: shared_flags.Port = options.REFEREE_PORT,
    metrics_port: shared_flags.MetricsPort = None,
    token: options.Token = None,
    registry: options.RegistryAddress = options.REGISTRY_ADDRESS,
    cartridge_host: shared_flags.HostAddress = options.HOST_ADDRESS,
    bot_bind: Annotated[str, setting("BOT_BIND", "HOST", "Where the bot listener binds.")] = (
        LOOPBACK
    ),
    bot_port: Annotated[
        int | None,
        port_setting("BOT_PORT", "The bot listener's port. By default, the control port + 2."),
    ] = None,
    bot_address: Annotated[
        str | None,
        setting("BOT_ADDRESS", "ADDRESS", "What bots are told to dial, if not what it binds."),
    ] = None,
    key: Annotated[
        Path | None, setting("KEY", "FILE", "Signs replays. By default, your own referee key.")
    ] = None,
    door_address: Annotated[
        str | None, setting("DOOR_ADDRESS", "ADDRESS", "The HOST:PORT at which others dial a door.")
    ] = None,
    door_url: Annotated[
        str | None, setting("DOOR_URL", "URL", "The same door's WebSocket: wss://HOST.")
    ] = None,
    door_key: shared_flags.DoorKey = None,
    max_matches: Annotated[
        int, setting("MAX_MATCHES", "N", "How many matches may be open at once.", min=1)
    ] = 500,
    max_realtime_matches: Annotated[
        int, setting("MAX_REALTIME_MATCHES", "N", "How many of those in real time.", min=0)
    ] = 50,
    failover_seconds: Annotated[
        int, setting("FAILOVER_SECONDS", "N", "How long a match waits for a host.", min=1)
    ] = 30,
    service_tls: shared_flags.ServiceTls = None,
    drain_seconds: shared_flags.DrainSeconds = shared_flags.DRAIN_SECONDS,
    log_format: shared_flags.LogFormat = "text",
    as_json: JsonFlag = False,
) -> None:
    """Referee matches."""
    from leitai_cli.serve.service_process import Addresses, ServiceProcess
    from leitai_common.rpc.host_client import host_stream
    from leitai_common.rpc.registry_client import RegistryClient
    from leitai_core.local import home
    from leitai_referee.capacity import Capacity
    from leitai_referee.door_config import parse_door_config
    from leitai_referee.metrics import FAILOVERS
    from leitai_referee.service import serve_referee

    process = ServiceProcess("referee", bind, port, metrics_port, token, service_tls)
    door = parse_door_config(home.token(door_key or token), door_address, door_url)
    capacity = Capacity(process.lag_monitor, max_matches, max_realtime_matches)

    @contextlib.asynccontextmanager
    async def service() -> AsyncIterator[Addresses]:
        async with (
            process.peer("registry", registry) as registry_peer,
            process.peer("cartridge host", cartridge_host, is_replaceable=True) as host_peer,
            serve_referee(
                RegistryClient(registry_peer),
                lambda: host_stream(host_peer, failover_seconds, FAILOVERS.inc),
                home.key("referee", key),
                bot_bind=bot_bind,
                bot_port=process.extra_port(bot_port, 2),
                bot_address=bot_address,
                door=door,
                capacity=capacity,
                **process.control_listener(),
            ) as served,
        ):
            yield {"control": served.control, "bots": served.bots}

    process.serve(service(), drain_seconds, log_format, as_json)

"""`leitai serve referee`."""

from pathlib import Path
from typing import Annotated

from leitai_cli import options
from leitai_cli.options import RegistryAddress, Token
from leitai_cli.output import JsonFlag
from leitai_cli.serve import options as settings
from leitai_cli.serve.options import LOOPBACK, port_setting, setting


def referee(
    bind: settings.Bind = LOOPBACK,
    port: settings.Port = options.REFEREE_PORT,
    metrics_port: settings.MetricsPort = None,
    token: Token = None,
    registry: RegistryAddress = options.REGISTRY_ADDRESS,
    cartridge_host: settings.HostAddress = options.HOST_ADDRESS,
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
    door_key: settings.DoorKey = None,
    max_matches: Annotated[
        int, setting("MAX_MATCHES", "N", "How many matches may be open at once.", min=1)
    ] = 500,
    max_realtime_matches: Annotated[
        int, setting("MAX_REALTIME_MATCHES", "N", "How many of those in real time.", min=0)
    ] = 50,
    failover_seconds: Annotated[
        int, setting("FAILOVER_SECONDS", "N", "How long a match waits for a host.", min=1)
    ] = 30,
    service_tls: settings.ServiceTls = None,
    drain_seconds: settings.DrainSeconds = settings.DRAIN_SECONDS,
    log_format: settings.LogFormat = "text",
    as_json: JsonFlag = False,
) -> None:
    """Referee matches."""
    from leitai_cli.serve import services
    from leitai_cli.serve.service_process import Daemon
    from leitai_core.local import home
    from leitai_referee.capacity import Capacity
    from leitai_referee.door_config import public_door

    daemon = Daemon(
        "referee", bind, port, metrics_port, token, service_tls, drain_seconds, log_format
    )
    door = public_door(home.token(door_key or token), door_address, door_url)
    bots = services.BotListener(bot_bind, bot_port, bot_address, door)
    capacity = Capacity(daemon.pulse, max_matches, max_realtime_matches)
    hosts = services.Hosts(cartridge_host, failover_seconds)
    daemon.serve(services.referee(daemon, bots, registry, hosts, key, capacity), as_json)

"""`leitai serve door`."""

import contextlib
from collections.abc import AsyncIterator
from typing import Annotated

from leitai_cli import options
from leitai_cli.output import JsonFlag
from leitai_cli.serve import options as settings
from leitai_cli.serve.options import LOOPBACK, port_setting, setting


def door(
    bind: Annotated[str, setting("BIND", "HOST", "Where its listeners bind.")] = LOOPBACK,
    port: Annotated[
        int, setting("PORT", "N", "For gRPC; WebSocket is on the next.", min=0, max=65533)
    ] = options.REMOTE_PORT,
    metrics_port: Annotated[
        int | None, port_setting("METRICS_PORT", "The port of /metrics. By default, --port + 2.")
    ] = None,
    referees: Annotated[
        list[str] | None,
        setting("REFEREES", "ADDRESS", "A bot listener's HOST:PORT. A name may stand for several."),
    ] = None,
    door_key: settings.DoorKey = None,
    token: options.Token = None,
    drain_seconds: settings.DrainSeconds = settings.DRAIN_SECONDS,
    log_format: settings.LogFormat = "text",
    as_json: JsonFlag = False,
) -> None:
    """Let remote bots through to their seats' referees."""
    from leitai_cli.serve.service_process import Addresses, Daemon
    from leitai_common.rpc.seat_proxy import serve_grpc_door
    from leitai_common.rpc.server import join_address
    from leitai_common.rpc.tickets import Seal
    from leitai_core.local import home
    from leitai_door.door import PublicDoor
    from leitai_door.websocket import serve_websocket_door

    daemon = Daemon("door", bind, port, metrics_port, None, None, drain_seconds, log_format)
    daemon.metrics_port = daemon.beside(metrics_port, 2)
    seal = Seal(home.token(door_key or token))
    public = PublicDoor(referees or [f"{LOOPBACK}:{options.REFEREE_PORT + 2}"], seal)

    @contextlib.asynccontextmanager
    async def service() -> AsyncIterator[Addresses]:
        drain, next_port = daemon.drain, daemon.beside(None, 1)
        async with (
            public.finding_referees(),
            serve_grpc_door(public, bind, port, is_far=True, drain=drain) as address,
            serve_websocket_door(public, bind, next_port, drain=drain) as web_port,
        ):
            yield {"grpc": address, "websocket": f"ws://{join_address(bind, web_port)}"}

    daemon.serve(service(), as_json)

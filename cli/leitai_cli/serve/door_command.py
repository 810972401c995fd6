"""`leitai serve door`: runs the public proxy through which remote bots reach a referee."""

import contextlib
from collections.abc import AsyncIterator
from typing import Annotated

from leitai_cli import options
from leitai_cli.output import JsonFlag
from leitai_cli.serve import shared_flags
from leitai_cli.serve.shared_flags import LOOPBACK, port_setting, setting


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
    door_key: shared_flags.DoorKey = None,
    token: options.Token = None,
    drain_seconds: shared_flags.DrainSeconds = shared_flags.DRAIN_SECONDS,
    log_format: shared_flags.LogFormat = "text",
    as_json: JsonFlag = False,
) -> None:
    """Let remote bots through to their seats' referees."""
    from leitai_cli.serve.service_process import Addresses, ServiceProcess
    from leitai_common.rpc.addresses import join_address
    from leitai_common.rpc.seat_proxy import serve_grpc_proxy
    from leitai_common.rpc.tickets import Seal
    from leitai_core.local import home
    from leitai_door.door import Door
    from leitai_door.websocket import serve_websocket_proxy

    process = ServiceProcess("door", bind, port, metrics_port, None, None)
    process.metrics_port = process.extra_port(metrics_port, 2)
    seal = Seal(home.token(door_key or token))
    public = Door(referees or [f"{LOOPBACK}:{options.REFEREE_PORT + 2}"], seal)

    @contextlib.asynccontextmanager
    async def service() -> AsyncIterator[Addresses]:
        drain, next_port = process.drain, process.extra_port(None, 1)
        async with (
            public.resolving_referees(),
            serve_grpc_proxy(public, bind, port, is_remote=True, drain=drain) as address,
            serve_websocket_proxy(public, bind, next_port, drain=drain) as web_port,
        ):
            yield {"grpc": address, "websocket": f"ws://{join_address(bind, web_port)}"}

    process.serve(service(), drain_seconds, log_format, as_json)

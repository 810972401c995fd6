"""`leitai serve`: each service as a process of its own. Every flag is also a variable."""

from pathlib import Path
from typing import Annotated, Any

import typer

from leitai_cli import options
from leitai_cli.options import RegistryAddress, Token
from leitai_cli.output import JsonFlag
from leitai_cli.serve import (
    door_command,
    ladder_command,
    referee_command,
    runner_command,
    web_command,
)
from leitai_cli.serve import options as settings
from leitai_cli.serve.options import LOOPBACK, setting
from leitai_core.wasm.ceilings import MIB, Ceilings

app = typer.Typer(invoke_without_command=True, subcommand_metavar="[SERVICE]")
app.callback()(ladder_command.everything)

_CEILINGS = Ceilings()


def _ceiling(name: str, text: str, most: int) -> Any:
    return setting(name, "N", text, min=1, max=most)


_Trusted = Annotated[
    Path | None,
    setting(
        "TRUSTED_KEYS",
        "FILE",
        "The publishers' keys. By default, those in LEITAI_HOME.",
        exists=True,
        dir_okay=False,
    ),
]


@app.command()
def registry(
    bind: settings.Bind = LOOPBACK,
    port: settings.Port = options.REGISTRY_PORT,
    metrics_port: settings.MetricsPort = None,
    token: Token = None,
    trusted_keys: _Trusted = None,
    data: settings.Data = None,
    database: settings.DatabaseUrl = None,
    blobs: settings.BlobsUrl = None,
    migrate: settings.Migrate = True,
    service_tls: settings.ServiceTls = None,
    drain_seconds: settings.DrainSeconds = settings.DRAIN_SECONDS,
    log_format: settings.LogFormat = "text",
    as_json: JsonFlag = False,
) -> None:
    """Store and serve signed games."""
    from leitai_cli.serve import services
    from leitai_cli.serve.service_process import Daemon
    from leitai_common.storage.location import Storage
    from leitai_core.local import home

    daemon = Daemon(
        "registry", bind, port, metrics_port, token, service_tls, drain_seconds, log_format
    )
    storage = Storage(data or home.registry_folder(), database, blobs, migrate)
    daemon.serve(services.registry(daemon, storage, trusted_keys), as_json)


@app.command("cartridge-host")
def cartridge_host(
    bind: settings.Bind = LOOPBACK,
    port: settings.Port = options.HOST_PORT,
    metrics_port: settings.MetricsPort = None,
    token: Token = None,
    trusted_keys: _Trusted = None,
    registry: RegistryAddress = options.REGISTRY_ADDRESS,
    cache: Annotated[
        Path | None, setting("CACHE", "DIR", "Compiled engines. By default, in LEITAI_HOME.")
    ] = None,
    preload: Annotated[
        list[str] | None, setting("PRELOAD", "GAME", "Load this game now, or refuse to start.")
    ] = None,
    memory_mib: Annotated[int, _ceiling("MEMORY_MIB", "A call's memory.", 4096)] = (
        _CEILINGS.memory_bytes // MIB
    ),
    call_ms: Annotated[int, _ceiling("CALL_MS", "A call's time.", 3_600_000)] = _CEILINGS.time_ms,
    request_bytes: Annotated[int, _ceiling("REQUEST_BYTES", "A call's input.", 16 * MIB)] = (
        _CEILINGS.request_bytes
    ),
    response_bytes: Annotated[int, _ceiling("RESPONSE_BYTES", "A call's output.", 16 * MIB)] = (
        _CEILINGS.response_bytes
    ),
    calls_at_once: Annotated[int, _ceiling("CALLS_AT_ONCE", "For each function.", 1024)] = (
        _CEILINGS.calls_at_once
    ),
    service_tls: settings.ServiceTls = None,
    drain_seconds: settings.DrainSeconds = settings.DRAIN_SECONDS,
    log_format: settings.LogFormat = "text",
    as_json: JsonFlag = False,
) -> None:
    """Run games' calls in a sandbox, under ceilings."""
    from leitai_cli.serve import services
    from leitai_cli.serve.service_process import Daemon

    daemon = Daemon(
        "cartridge-host", bind, port, metrics_port, token, service_tls, drain_seconds, log_format
    )
    ceilings = Ceilings(
        memory_bytes=memory_mib * MIB,
        time_ms=call_ms,
        request_bytes=request_bytes,
        response_bytes=response_bytes,
        calls_at_once=calls_at_once,
    )
    service = services.host(daemon, registry, trusted_keys, ceilings, cache, preload or [])
    daemon.serve(service, as_json)


app.command()(referee_command.referee)
app.command()(ladder_command.ladder)
app.command()(web_command.web)
app.command()(runner_command.runner)
app.command()(door_command.door)

"""`leitai serve`: each service as a process of its own. Every flag is also a variable."""

from pathlib import Path
from typing import Annotated, Any

import typer

from leitai_cartridge_host.ceilings import MIB, Ceilings
from leitai_cli import options
from leitai_cli.commands import serve_ladder, settings
from leitai_cli.commands.settings import LOOPBACK, port_setting, setting
from leitai_cli.options import RegistryAddress, Token
from leitai_cli.output import JsonFlag

app = typer.Typer(invoke_without_command=True, subcommand_metavar="[SERVICE]")
app.callback()(serve_ladder.everything)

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
    as_json: JsonFlag = False,
) -> None:
    """Store and serve signed games."""
    from leitai_cli import daemons, home
    from leitai_common.storage import Storage

    listening = daemons.Listening(bind, port, metrics_port, token)
    storage = Storage(data or home.registry_folder(), database, blobs)
    service = daemons.registry(listening, storage, trusted_keys)
    daemons.serve("registry", listening, service, as_json)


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
    as_json: JsonFlag = False,
) -> None:
    """Run games' calls in a sandbox, under ceilings."""
    from leitai_cli import daemons

    listening = daemons.Listening(bind, port, metrics_port, token)
    ceilings = Ceilings(
        memory_bytes=memory_mib * MIB,
        time_ms=call_ms,
        request_bytes=request_bytes,
        response_bytes=response_bytes,
        calls_at_once=calls_at_once,
    )
    service = daemons.host(listening, registry, trusted_keys, ceilings, cache, preload or [])
    daemons.serve("cartridge-host", listening, service, as_json)


@app.command()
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
    as_json: JsonFlag = False,
) -> None:
    """Referee matches."""
    from leitai_cli import daemons

    listening = daemons.Listening(bind, port, metrics_port, token)
    bots = daemons.BotListener(bot_bind, bot_port, bot_address)
    service = daemons.referee(listening, bots, registry, cartridge_host, key)
    daemons.serve("referee", listening, service, as_json)


app.command()(serve_ladder.ladder)

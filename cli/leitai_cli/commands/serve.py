"""`leitai serve`: each service as a process of its own. Every flag is also a variable."""

from pathlib import Path
from typing import Annotated, Any

import typer

from leitai_cartridge_host.ceilings import MIB, Ceilings
from leitai_cli import options
from leitai_cli.options import RegistryAddress, Token
from leitai_cli.output import JsonFlag

app = typer.Typer(help="Run one service until it is stopped.", no_args_is_help=True)

_LOOPBACK = "127.0.0.1"
_CEILINGS = Ceilings()


def _setting(name: str, metavar: str, text: str, **limits: Any) -> Any:
    return typer.Option(envvar=f"LEITAI_{name}", metavar=metavar, help=text, **limits)


def _port(name: str, text: str) -> Any:
    return _setting(name, "N", text, min=0, max=65535)


def _ceiling(name: str, text: str, most: int) -> Any:
    return _setting(name, "N", text, min=1, max=most)


_Bind = Annotated[str, _setting("BIND", "HOST", "Where the control and metrics listeners bind.")]
_Port = Annotated[int, _port("PORT", "The control listener's port; 0 for any.")]
_MetricsPort = Annotated[
    int | None, _port("METRICS_PORT", "The port of /metrics. By default, the control port + 1.")
]
_Trusted = Annotated[
    Path | None,
    _setting(
        "TRUSTED_KEYS",
        "FILE",
        "The publishers' keys. By default, those in LEITAI_HOME.",
        exists=True,
        dir_okay=False,
    ),
]


@app.command()
def registry(
    bind: _Bind = _LOOPBACK,
    port: _Port = options.REGISTRY_PORT,
    metrics_port: _MetricsPort = None,
    token: Token = None,
    trusted_keys: _Trusted = None,
    data: Annotated[
        Path | None, _setting("DATA", "DIR", "Its database and files. By default, in LEITAI_HOME.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Store and serve signed games."""
    from leitai_cli import daemons

    listening = daemons.Listening(bind, port, metrics_port, token)
    daemons.serve("registry", listening, daemons.registry(listening, data, trusted_keys), as_json)


@app.command("cartridge-host")
def cartridge_host(
    bind: _Bind = _LOOPBACK,
    port: _Port = options.HOST_PORT,
    metrics_port: _MetricsPort = None,
    token: Token = None,
    trusted_keys: _Trusted = None,
    registry: RegistryAddress = options.REGISTRY_ADDRESS,
    cache: Annotated[
        Path | None, _setting("CACHE", "DIR", "Compiled engines. By default, in LEITAI_HOME.")
    ] = None,
    preload: Annotated[
        list[str] | None, _setting("PRELOAD", "GAME", "Load this game now, or refuse to start.")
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
    bind: _Bind = _LOOPBACK,
    port: _Port = options.REFEREE_PORT,
    metrics_port: _MetricsPort = None,
    token: Token = None,
    registry: RegistryAddress = options.REGISTRY_ADDRESS,
    cartridge_host: Annotated[
        str, _setting("CARTRIDGE_HOST", "ADDRESS", "The cartridge host's HOST:PORT.")
    ] = options.HOST_ADDRESS,
    bot_bind: Annotated[str, _setting("BOT_BIND", "HOST", "Where the bot listener binds.")] = (
        _LOOPBACK
    ),
    bot_port: Annotated[
        int | None, _port("BOT_PORT", "The bot listener's port. By default, the control port + 2.")
    ] = None,
    bot_address: Annotated[
        str | None,
        _setting("BOT_ADDRESS", "ADDRESS", "What bots are told to dial, if not what it binds."),
    ] = None,
    key: Annotated[
        Path | None, _setting("KEY", "FILE", "Signs replays. By default, your own referee key.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Referee matches."""
    from leitai_cli import daemons

    listening = daemons.Listening(bind, port, metrics_port, token)
    bots = daemons.BotListener(bot_bind, bot_port, bot_address)
    service = daemons.referee(listening, bots, registry, cartridge_host, key)
    daemons.serve("referee", listening, service, as_json)

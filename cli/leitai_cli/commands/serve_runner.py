"""`leitai serve runner`."""

from typing import Annotated, Any

import typer

from leitai_cli import options
from leitai_cli.commands.sandbox_flags import Runtimes
from leitai_cli.options import RegistryAddress, Token
from leitai_cli.output import JsonFlag

_LOOPBACK = "127.0.0.1"


def _setting(name: str, metavar: str, text: str, **limits: Any) -> Any:
    return typer.Option(envvar=f"LEITAI_{name}", metavar=metavar, help=text, **limits)


def runner(
    ladder: Annotated[
        str, _setting("LADDER", "ADDRESS", "The ladder's HOST:PORT.")
    ] = f"{_LOOPBACK}:{options.LADDER_PORT}",
    referee: Annotated[
        str, _setting("REFEREE", "ADDRESS", "The referee's HOST:PORT.")
    ] = f"{_LOOPBACK}:{options.REFEREE_PORT}",
    registry: RegistryAddress = options.REGISTRY_ADDRESS,
    token: Token = None,
    bind: Annotated[str, _setting("BIND", "HOST", "Where the metrics listener binds.")] = _LOOPBACK,
    port: Annotated[
        int, _setting("PORT", "N", "The port of /metrics; 0 for any.", min=0, max=65535)
    ] = options.RUNNER_PORT,
    name: Annotated[
        str | None,
        _setting("NAME", "NAME", "Unlike any other runner's. By default, from host and process."),
    ] = None,
    cores: Annotated[
        str | None,
        _setting(
            "CORES",
            "LIST",
            "Which cores bots get, such as 2-7. By default all, less one if there are over two.",
        ),
    ] = None,
    runtimes: Runtimes = None,
    as_json: JsonFlag = False,
) -> None:
    """Build, admit and play a ladder's bots, in sandboxes."""
    from leitai_cli import daemons
    from leitai_cli.working import working

    listening = daemons.Listening(bind, port, port, token)
    service = working(ladder, referee, registry, token, name, cores, runtimes)
    daemons.serve("runner", listening, service, as_json)

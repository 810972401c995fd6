"""`leitai serve runner`."""

from typing import Annotated

from leitai_cli import options
from leitai_cli.commands import settings
from leitai_cli.commands.sandbox_flags import Runtimes
from leitai_cli.commands.settings import LOOPBACK, LadderAddress, port_setting, setting
from leitai_cli.options import RegistryAddress, Token
from leitai_cli.output import JsonFlag


def runner(
    ladder: LadderAddress = options.LADDER_ADDRESS,
    referee: Annotated[
        str, setting("REFEREE", "ADDRESS", "The referee's HOST:PORT.")
    ] = f"{LOOPBACK}:{options.REFEREE_PORT}",
    registry: RegistryAddress = options.REGISTRY_ADDRESS,
    token: Token = None,
    bind: Annotated[str, setting("BIND", "HOST", "Where the metrics listener binds.")] = LOOPBACK,
    port: Annotated[
        int, port_setting("PORT", "The port of /metrics; 0 for any.")
    ] = options.RUNNER_PORT,
    name: Annotated[
        str | None,
        setting("NAME", "NAME", "Unlike any other runner's. By default, from host and process."),
    ] = None,
    cores: Annotated[
        str | None,
        setting(
            "CORES",
            "LIST",
            "Which cores bots get, such as 2-7. By default all, less one if there are over two.",
        ),
    ] = None,
    runtimes: Runtimes = None,
    service_tls: settings.ServiceTls = None,
    drain_seconds: settings.DrainSeconds = settings.DRAIN_SECONDS,
    log_format: settings.LogFormat = "text",
    as_json: JsonFlag = False,
) -> None:
    """Build, admit and play a ladder's bots, in sandboxes."""
    from leitai_cli.daemon import Daemon
    from leitai_cli.working import working

    daemon = Daemon("runner", bind, port, port, token, service_tls, drain_seconds, log_format)
    service = working(daemon, ladder, referee, registry, name, cores, runtimes)
    daemon.serve(service, as_json)

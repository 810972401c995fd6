"""`leitai serve ladder`, and `leitai serve` alone."""

from pathlib import Path
from typing import Annotated

import typer

from leitai_cli import options
from leitai_cli.options import RegistryAddress, Token
from leitai_cli.output import JsonFlag
from leitai_cli.sandbox_options import Runtimes
from leitai_cli.serve import options as settings
from leitai_cli.serve.options import LOOPBACK, port_setting, setting
from leitai_core.errors import LeitaiError
from leitai_core.local.sites import SITE_PORT


def ladder(
    bind: settings.Bind = LOOPBACK,
    port: settings.Port = options.LADDER_PORT,
    metrics_port: settings.MetricsPort = None,
    token: Token = None,
    registry: RegistryAddress = options.REGISTRY_ADDRESS,
    cartridge_host: settings.HostAddress = options.HOST_ADDRESS,
    data: settings.Data = None,
    database: settings.DatabaseUrl = None,
    blobs: settings.BlobsUrl = None,
    migrate: settings.Migrate = True,
    admin_password: settings.AdminPassword = None,
    reset_admin: settings.ResetAdmin = False,
    lease_seconds: Annotated[
        int, setting("LEASE_SECONDS", "N", "How long a runner may be silent.", min=1, max=3600)
    ] = 30,
    service_tls: settings.ServiceTls = None,
    drain_seconds: settings.DrainSeconds = settings.DRAIN_SECONDS,
    log_format: settings.LogFormat = "text",
    as_json: JsonFlag = False,
) -> None:
    """Keep accounts, seasons and ratings, and hand out work."""
    from leitai_cli.serve import services
    from leitai_cli.serve.service_process import Daemon
    from leitai_common.storage.location import Storage
    from leitai_core.local import home

    daemon = Daemon(
        "ladder", bind, port, metrics_port, token, service_tls, drain_seconds, log_format
    )
    storage = Storage(data or home.ladder_folder(), database, blobs, migrate)
    admin = services.FirstAdmin(admin_password, reset_admin)
    service = services.ladder(daemon, storage, registry, cartridge_host, admin, lease_seconds)
    daemon.serve(service, as_json)


def everything(
    context: typer.Context,
    bind: Annotated[
        str, setting("BIND", "HOST", "Where the site binds. All else stays on loopback.")
    ] = LOOPBACK,
    port: Annotated[int, port_setting("PORT", "The site's port; 0 for any.")] = SITE_PORT,
    public_url: settings.PublicUrl = None,
    proxy: settings.Proxies = None,
    tls_cert: settings.TlsCert = None,
    tls_key: settings.TlsKey = None,
    oidc_issuer: settings.OidcIssuer = None,
    oidc_client_id: settings.OidcClientId = None,
    oidc_client_secret: settings.OidcClientSecret = None,
    oidc_domain: settings.OidcDomains = None,
    oidc_label: settings.OidcLabel = None,
    database: settings.DatabaseUrl = None,
    blobs: settings.BlobsUrl = None,
    runtimes: Runtimes = None,
    admin_password: settings.AdminPassword = None,
    reset_admin: settings.ResetAdmin = False,
    verbose: Annotated[
        bool, typer.Option("--verbose", envvar="LEITAI_VERBOSE", help="Log every match too.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Run a whole ladder with its site, or else one service."""
    if context.invoked_subcommand:
        sources = [context.get_parameter_source(name) for name in context.params]
        if any(source and source.name == "COMMANDLINE" for source in sources):
            message = f"Put the flags after `{context.invoked_subcommand}`, and not before it."
            raise LeitaiError("BAD_FLAGS", message)
        return
    from leitai_cli.serve.all_in_one import serve_everything

    # These go on as variables, since anyone on the machine can read a command line.
    passed: dict[str, str | Path | None] = {
        "PUBLIC_URL": public_url,
        "PROXY": " ".join(proxy or ()),
        "TLS_CERT": tls_cert,
        "TLS_KEY": tls_key,
        "OIDC_ISSUER": oidc_issuer,
        "OIDC_CLIENT_ID": oidc_client_id,
        "OIDC_CLIENT_SECRET": oidc_client_secret,
        "OIDC_DOMAIN": " ".join(oidc_domain or ()),
        "OIDC_LABEL": oidc_label,
        "DATABASE": database,
        "BLOBS": blobs,
        "RUNTIMES": runtimes,
        "ADMIN_PASSWORD": admin_password,
        "VERBOSE": "1" if verbose else None,
    }
    variables = {f"LEITAI_{name}": str(value) for name, value in passed.items() if value}
    serve_everything(bind, port, variables, reset_admin=reset_admin, as_json=as_json)

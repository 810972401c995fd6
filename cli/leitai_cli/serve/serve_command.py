"""`leitai serve`: runs a whole ladder, and has a subcommand that runs each service alone."""

from pathlib import Path
from typing import Annotated

import typer

from leitai_cli.options import Runtimes
from leitai_cli.output import JsonFlag
from leitai_cli.serve import (
    cartridge_host_command,
    door_command,
    ladder_command,
    referee_command,
    registry_command,
    runner_command,
    settings,
    web_command,
)
from leitai_cli.serve.settings import LOOPBACK, port_setting, setting
from leitai_core.errors import LeitaiError
from leitai_core.local.sites import SITE_PORT

app = typer.Typer(invoke_without_command=True, subcommand_metavar="[SERVICE]")
app.command()(registry_command.registry)
app.command("cartridge-host")(cartridge_host_command.cartridge_host)
app.command()(referee_command.referee)
app.command()(ladder_command.ladder)
app.command()(web_command.web)
app.command()(runner_command.runner)
app.command()(door_command.door)


@app.callback()
def serve(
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

    # Passed on as environment variables, since anyone on the machine can read a command line.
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

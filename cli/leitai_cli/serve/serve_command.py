"""`leitai serve`: runs a whole ladder, and has a subcommand that runs each service alone."""

from typing import Annotated

import typer

from leitai_cli.options import Runtimes, switch
from leitai_cli.output import JsonFlag
from leitai_cli.serve import shared_flags
from leitai_cli.serve.cartridge_host_command import cartridge_host
from leitai_cli.serve.door_command import door
from leitai_cli.serve.ladder_command import ladder
from leitai_cli.serve.referee_command import referee
from leitai_cli.serve.registry_command import registry
from leitai_cli.serve.runner_command import runner
from leitai_cli.serve.shared_flags import LOOPBACK, port_setting, setting
from leitai_cli.serve.web_command import web
from leitai_core.errors import LeitaiError
from leitai_core.local.sites import SITE_PORT

app = typer.Typer(invoke_without_command=True, subcommand_metavar="[SERVICE]")
for service in (registry, cartridge_host, referee, ladder, web, runner, door):
    app.command()(service)


@app.callback()
def serve(
    context: typer.Context,
    bind: Annotated[
        str, setting("BIND", "HOST", "Where the site binds. All else stays on loopback.")
    ] = LOOPBACK,
    port: Annotated[int, port_setting("PORT", "The site's port; 0 for any.")] = SITE_PORT,
    public_url: shared_flags.PublicUrl = None,
    proxy: shared_flags.Proxies = None,
    tls_cert: shared_flags.TlsCert = None,
    tls_key: shared_flags.TlsKey = None,
    oidc_issuer: shared_flags.OidcIssuer = None,
    oidc_client_id: shared_flags.OidcClientId = None,
    oidc_client_secret: shared_flags.OidcClientSecret = None,
    oidc_domain: shared_flags.OidcDomains = None,
    oidc_label: shared_flags.OidcLabel = None,
    database: shared_flags.DatabaseUrl = None,
    blobs: shared_flags.BlobsUrl = None,
    engine: shared_flags.Engines = None,
    runtimes: Runtimes = None,
    metered_only: shared_flags.MeteredOnly = False,
    admin_password: shared_flags.AdminPassword = None,
    reset_admin: shared_flags.ResetAdmin = False,
    verbose: Annotated[
        bool, switch("--verbose", "Log every match too.", envvar="LEITAI_VERBOSE")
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

    # The other flags are passed on as their environment variables, since anyone on the machine can
    # read a command line.
    variables = {
        f"LEITAI_{name.upper()}": " ".join(value) if isinstance(value, list | tuple) else str(value)
        for name, value in context.params.items()
        if value and name not in ("bind", "port", "engine", "reset_admin", "as_json")
    }
    serve_everything(bind, port, variables, engine or [], reset_admin=reset_admin, as_json=as_json)

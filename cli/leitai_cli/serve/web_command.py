"""`leitai serve web`: runs the ladder's site and its HTTP API."""

import contextlib
from collections.abc import AsyncIterator
from typing import Annotated, Any

from leitai_cli import options
from leitai_cli.output import JsonFlag
from leitai_cli.serve import shared_flags
from leitai_cli.serve.shared_flags import LOOPBACK, port_setting, setting
from leitai_core.local.sites import SITE_PORT
from leitai_web.settings import OIDC_LABEL, Oidc, Rates, Settings

_RATES = Rates()


def _rate(name: str, text: str) -> Any:
    return setting(name, "N", text, min=1)


def web(
    bind: Annotated[str, setting("BIND", "HOST", "Where the site binds.")] = LOOPBACK,
    port: Annotated[int, port_setting("PORT", "The site's port; 0 for any.")] = SITE_PORT,
    metrics_bind: Annotated[
        str, setting("METRICS_BIND", "HOST", "Where /metrics binds.")
    ] = LOOPBACK,
    metrics_port: Annotated[
        int | None,
        port_setting("METRICS_PORT", "The port of /metrics. By default, the site's + 1."),
    ] = None,
    ladder: shared_flags.LadderAddress = options.LADDER_ADDRESS,
    registry: options.RegistryAddress = options.REGISTRY_ADDRESS,
    door: Annotated[
        str | None,
        setting("DOOR", "ADDRESS", "A door's HOST:PORT, if the site cannot dial referees' seats."),
    ] = None,
    token: options.Token = None,
    public_url: shared_flags.PublicUrl = None,
    proxy: shared_flags.Proxies = None,
    tls_cert: shared_flags.TlsCert = None,
    tls_key: shared_flags.TlsKey = None,
    oidc_issuer: shared_flags.OidcIssuer = None,
    oidc_client_id: shared_flags.OidcClientId = None,
    oidc_client_secret: shared_flags.OidcClientSecret = None,
    oidc_domain: shared_flags.OidcDomains = None,
    oidc_label: shared_flags.OidcLabel = None,
    address_requests: Annotated[
        int, _rate("ADDRESS_REQUESTS", "Requests a minute from one address.")
    ] = _RATES.address_requests,
    caller_requests: Annotated[
        int, _rate("CALLER_REQUESTS", "Requests a minute with one session or token.")
    ] = _RATES.caller_requests,
    sign_ins: Annotated[
        int, _rate("SIGN_INS", "Tries a minute to sign in or up, from one address.")
    ] = _RATES.sign_ins,
    wrong_passwords: Annotated[
        int, _rate("WRONG_PASSWORDS", "Tries a minute at one name's password.")
    ] = _RATES.wrong_passwords,
    sign_ups: Annotated[
        int, _rate("SIGN_UPS", "New accounts an hour from one address.")
    ] = _RATES.sign_ups,
    service_tls: shared_flags.ServiceTls = None,
    drain_seconds: shared_flags.DrainSeconds = shared_flags.DRAIN_SECONDS,
    log_format: shared_flags.LogFormat = "text",
    as_json: JsonFlag = False,
) -> None:
    """Show a ladder to people, and take their uploads."""
    from leitai_cli.serve.downloads.build import PACKAGE_BUILDER
    from leitai_cli.serve.service_process import Addresses, ServiceProcess
    from leitai_web.server import serve_web

    tls = options.tls_from_flags(tls_cert, tls_key)
    rates = Rates(address_requests, caller_requests, sign_ins, wrong_passwords, sign_ups)
    oidc = None
    if any((oidc_issuer, oidc_client_id, oidc_client_secret, oidc_domain, oidc_label)):
        oidc = Oidc(
            oidc_issuer or "",
            oidc_client_id or "",
            # A secret that was read from a file often ends in a newline.
            (oidc_client_secret or "").strip(),
            tuple(oidc_domain or ()),
            oidc_label or OIDC_LABEL,
        )
    site = Settings(public_url or "", tuple(proxy or ()), rates, oidc, door or "")
    # The site may be public, so its metrics bind separately.
    process = ServiceProcess("web", metrics_bind, port, metrics_port, token, service_tls)

    @contextlib.asynccontextmanager
    async def service() -> AsyncIterator[Addresses]:
        async with (
            process.peer("ladder", ladder) as ladder_peer,
            process.peer("registry", registry) as registry_peer,
            serve_web(
                ladder_peer,
                registry_peer,
                site,
                bind=bind,
                port=port,
                tls=tls,
                drain=process.drain,
                package_builder=PACKAGE_BUILDER,
            ) as url,
        ):
            yield {"site": url}

    process.serve(service(), drain_seconds, log_format, as_json)

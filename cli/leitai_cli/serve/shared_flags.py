"""Flags that several `leitai serve` commands share. Each is also an environment variable."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from leitai_cli.options import existing_file, option, switch

LOOPBACK = "127.0.0.1"
DRAIN_SECONDS = 600


def setting(name: str, metavar: str, text: str, **limits: Any) -> Any:
    return option(metavar, text, envvar=f"LEITAI_{name}", **limits)


def port_setting(name: str, text: str) -> Any:
    return setting(name, "N", text, min=0, max=65535)


def file_setting(name: str, text: str) -> Any:
    return existing_file(text, envvar=f"LEITAI_{name}")


Bind = Annotated[str, setting("BIND", "HOST", "Where the control and metrics listeners bind.")]
Port = Annotated[int, port_setting("PORT", "The control listener's port; 0 for any.")]
MetricsPort = Annotated[
    int | None,
    port_setting("METRICS_PORT", "The port of /metrics. By default, the control port + 1."),
]
ServiceTls = Annotated[
    Path | None,
    setting(
        "SERVICE_TLS",
        "DIR",
        "Use TLS between services: a folder with ca.crt, tls.crt and tls.key.",
        exists=True,
        file_okay=False,
    ),
]
DrainSeconds = Annotated[
    int, setting("DRAIN_SECONDS", "N", "How long work may go on after SIGTERM.", min=0, max=86_400)
]
LogFormat = Annotated[
    Literal["text", "json"],
    setting("LOG_FORMAT", "text|json", "Of the log, on standard error.", case_sensitive=False),
]
DoorKey = Annotated[
    str | None,
    setting("DOOR_KEY", "TEXT", "A secret that referees and doors share. By default, the token."),
]
HostAddress = Annotated[
    str, setting("CARTRIDGE_HOST", "ADDRESS", "The cartridge host's HOST:PORT.")
]
LadderAddress = Annotated[str, setting("LADDER", "ADDRESS", "The ladder's HOST:PORT.")]
Data = Annotated[
    Path | None, setting("DATA", "DIR", "Its database and files. By default, in LEITAI_HOME.")
]
TrustedKeys = Annotated[
    Path | None,
    file_setting("TRUSTED_KEYS", "The publishers' keys. By default, those in LEITAI_HOME."),
]
DatabaseUrl = Annotated[
    str | None, setting("DATABASE", "URL", "postgresql://HOST/NAME, in place of SQLite.")
]
BlobsUrl = Annotated[
    str | None, setting("BLOBS", "URL", "s3://BUCKET/PREFIX, in place of a folder.")
]
Migrate = Annotated[
    bool, typer.Option(envvar="LEITAI_MIGRATE", help="Bring its tables up to date when it starts.")
]
AdminPassword = Annotated[
    str | None,
    setting("ADMIN_PASSWORD", "TEXT", "The first password of `admin`. By default, one is made up."),
]
ResetAdmin = Annotated[
    bool,
    switch("--reset-admin", "Give `admin` a first password again.", envvar="LEITAI_RESET_ADMIN"),
]
PublicUrl = Annotated[
    str | None,
    setting("PUBLIC_URL", "URL", "What visitors type, such as https://ladder.example.org."),
]
Proxies = Annotated[
    list[str] | None,
    setting("PROXY", "IP", "A proxy, or a network, whose X-Forwarded headers are believed."),
]
TlsCert = Annotated[Path | None, file_setting("TLS_CERT", "Serve the site with TLS.")]
TlsKey = Annotated[Path | None, file_setting("TLS_KEY", "The certificate's private key.")]
OidcIssuer = Annotated[
    str | None, setting("OIDC_ISSUER", "URL", "Offer sign-in through this OpenID Connect provider.")
]
OidcClientId = Annotated[
    str | None, setting("OIDC_CLIENT_ID", "TEXT", "The site's client ID at the provider.")
]
OidcClientSecret = Annotated[
    str | None,
    setting("OIDC_CLIENT_SECRET", "TEXT", "Its secret. Prefer the variable: others can see flags."),
]
OidcDomains = Annotated[
    list[str] | None,
    setting("OIDC_DOMAIN", "DOMAIN", "Take only verified addresses at this domain. Repeatable."),
]
OidcLabel = Annotated[
    str | None, setting("OIDC_LABEL", "TEXT", "The provider's name on the sign-in button.")
]
Engines = Annotated[
    list[str] | None,
    setting("ENGINE", "GAME", "Publish this game of an outside engine, and run it. Repeatable."),
]
MeteredOnly = Annotated[
    bool,
    switch(
        "--metered-only",
        "Only metered seasons are played, which need no sandboxes or pods.",
        envvar="LEITAI_METERED_ONLY",
    ),
]

"""`leitai serve registry`: runs the registry, which stores signed games."""

import contextlib
from collections.abc import AsyncIterator

from leitai_cli import options
from leitai_cli.output import JsonFlag
from leitai_cli.serve import settings
from leitai_cli.serve.settings import LOOPBACK


def registry(
    bind: settings.Bind = LOOPBACK,
    port: settings.Port = options.REGISTRY_PORT,
    metrics_port: settings.MetricsPort = None,
    token: options.Token = None,
    trusted_keys: settings.TrustedKeys = None,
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
    from leitai_cli.serve.service_process import Addresses, ServiceProcess
    from leitai_common.storage.location import Storage
    from leitai_core.local import home
    from leitai_registry.service import serve_registry

    process = ServiceProcess("registry", bind, port, metrics_port, token, service_tls)
    storage = Storage(data or home.registry_folder(), database, blobs, migrate)

    @contextlib.asynccontextmanager
    async def service() -> AsyncIterator[Addresses]:
        trusted = home.trusted("publisher", trusted_keys)
        async with serve_registry(
            storage=storage, trusted=trusted, **process.control_listener()
        ) as address:
            yield {"control": address}

    process.serve(service(), drain_seconds, log_format, as_json)

"""`leitai serve registry`: runs the registry, which stores signed games."""

import contextlib
from collections.abc import AsyncIterator

from leitai_cli import options
from leitai_cli.output import JsonFlag
from leitai_cli.serve import shared_flags
from leitai_cli.serve.shared_flags import LOOPBACK


def registry(
    bind: shared_flags.Bind = LOOPBACK,
    port: shared_flags.Port = options.REGISTRY_PORT,
    metrics_port: shared_flags.MetricsPort = None,
    token: options.Token = None,
    trusted_keys: shared_flags.TrustedKeys = None,
    data: shared_flags.Data = None,
    database: shared_flags.DatabaseUrl = None,
    blobs: shared_flags.BlobsUrl = None,
    migrate: shared_flags.Migrate = True,
    service_tls: shared_flags.ServiceTls = None,
    drain_seconds: shared_flags.DrainSeconds = shared_flags.DRAIN_SECONDS,
    log_format: shared_flags.LogFormat = "text",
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

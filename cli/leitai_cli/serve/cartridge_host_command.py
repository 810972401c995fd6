"""`leitai serve cartridge-host`: runs the service that executes games' engines."""

import contextlib
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Annotated, Any

from leitai_cli import options
from leitai_cli.output import JsonFlag
from leitai_cli.serve import shared_flags
from leitai_cli.serve.shared_flags import LOOPBACK, setting
from leitai_core.errors import LeitaiError
from leitai_core.wasm.ceilings import MIB, Ceilings

_CEILINGS = Ceilings()


def _ceiling(name: str, text: str, most: int) -> Any:
    return setting(name, "N", text, min=1, max=most)


def cartridge_host(
    bind: shared_flags.Bind = LOOPBACK,
    port: shared_flags.Port = options.HOST_PORT,
    metrics_port: shared_flags.MetricsPort = None,
    token: options.Token = None,
    trusted_keys: shared_flags.TrustedKeys = None,
    registry: options.RegistryAddress = options.REGISTRY_ADDRESS,
    cache: Annotated[
        Path | None, setting("CACHE", "DIR", "Compiled engines. By default, in LEITAI_HOME.")
    ] = None,
    preload: Annotated[
        list[str] | None, setting("PRELOAD", "GAME", "Load this game now, or refuse to start.")
    ] = None,
    engine: Annotated[
        list[str] | None,
        setting("ENGINE", "NAME", "Run this outside engine, with no sandbox. Repeatable."),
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
    service_tls: shared_flags.ServiceTls = None,
    drain_seconds: shared_flags.DrainSeconds = shared_flags.DRAIN_SECONDS,
    log_format: shared_flags.LogFormat = "text",
    as_json: JsonFlag = False,
) -> None:
    """Run games' calls in a sandbox, under ceilings."""
    import asyncio

    from leitai.v1.cartridge_host_pb2 import InvokeRequest
    from leitai.v1.registry_pb2 import GetReleaseRequest
    from leitai_cartridge_host.host import Host
    from leitai_cartridge_host.service import serve_host
    from leitai_cli.serve.outside_engines import engine_names, installed_adapters
    from leitai_cli.serve.service_process import Addresses, ServiceProcess
    from leitai_common.rpc.registry_client import RegistryClient
    from leitai_core.local import home
    from leitai_core.match.wave import raise_failure
    from leitai_core.wasm.component import Compiler

    process = ServiceProcess("cartridge-host", bind, port, metrics_port, token, service_tls)
    ceilings = Ceilings(
        memory_bytes=memory_mib * MIB,
        time_ms=call_ms,
        request_bytes=request_bytes,
        response_bytes=response_bytes,
        calls_at_once=calls_at_once,
    )

    @contextlib.asynccontextmanager
    async def service() -> AsyncIterator[Addresses]:
        trusted = home.trusted("publisher", trusted_keys)
        compiler = Compiler(ceilings, cache or home.cache_folder())
        adapters = await asyncio.to_thread(installed_adapters, engine_names(engine))
        async with process.peer("registry", registry) as peer:
            client = RegistryClient(peer)
            with contextlib.closing(Host(client, trusted, compiler, adapters)) as host:
                for game in engine_names(preload):
                    release = await client.release(GetReleaseRequest(game=game))
                    await host.loader.admit(release.release_digest)
                    load = InvokeRequest(engine_digest=release.engine_digest)
                    raise_failure(await host.invoke(load))
                with contextlib.suppress(LeitaiError):
                    await host.loader.warm_up(await client.games())
                async with serve_host(
                    host, lag_monitor=process.lag_monitor, **process.control_listener()
                ) as address:
                    yield {"control": address}

    process.serve(service(), drain_seconds, log_format, as_json)

"""`leitai serve runner`: runs the worker that builds and plays a ladder's bots."""

import os
from pathlib import Path
from typing import Annotated

from leitai_cli import options
from leitai_cli.output import JsonFlag
from leitai_cli.serve import shared_flags
from leitai_cli.serve.shared_flags import (
    LOOPBACK,
    LadderAddress,
    file_setting,
    port_setting,
    setting,
)
from leitai_core.errors import LeitaiError


def runner(
    ladder: LadderAddress = options.LADDER_ADDRESS,
    referee: Annotated[
        str, setting("REFEREE", "ADDRESS", "The referee's HOST:PORT.")
    ] = f"{LOOPBACK}:{options.REFEREE_PORT}",
    registry: options.RegistryAddress = options.REGISTRY_ADDRESS,
    token: options.Token = None,
    bind: Annotated[
        str, setting("BIND", "HOST", "Where it listens. With pods, its own IP.")
    ] = LOOPBACK,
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
    runtimes: options.Runtimes = None,
    pod_template: Annotated[
        Path | None,
        file_setting(
            "POD_TEMPLATE",
            "In Kubernetes, give each bot a pod like this one, in place of a sandbox.",
        ),
    ] = None,
    pods: Annotated[
        int, setting("PODS", "N", "How many bots' pods it has at once.", min=1, max=1000)
    ] = 8,
    metered_only: shared_flags.MeteredOnly = False,
    jobs: Annotated[
        int | None,
        setting("JOBS", "N", "With that, bots at once. By default, one a core.", min=1, max=1024),
    ] = None,
    service_tls: shared_flags.ServiceTls = None,
    drain_seconds: shared_flags.DrainSeconds = shared_flags.DRAIN_SECONDS,
    log_format: shared_flags.LogFormat = "text",
    as_json: JsonFlag = False,
) -> None:
    """Build, admit and play bots, in sandboxes or in pods."""
    import socket

    from leitai_cli.serve.runner import (
        metered_backend,
        pod_backend,
        runner_service,
        sandbox_backend,
    )
    from leitai_cli.serve.service_process import ServiceProcess

    if pod_template and (cores or runtimes):
        raise LeitaiError(
            "BAD_FLAGS",
            "--cores and --runtimes are for sandboxes. With --pod-template, give --pods, and set "
            "LEITAI_RUNTIMES in the bots' image.",
        )
    if metered_only and (pod_template or cores or runtimes):
        message = "--metered-only has no pods, pinned cores or runtimes. Give it only --jobs."
        raise LeitaiError("BAD_FLAGS", message)
    process = ServiceProcess("runner", bind, port, port, token, service_tls)
    name = (name or "").strip() or f"{socket.gethostname()}-{os.getpid()}"
    if metered_only:
        backend = metered_backend(name, jobs)
    elif pod_template:
        backend = pod_backend(process, name, pod_template, pods)
    else:
        backend = sandbox_backend(name, cores, runtimes)
    service = runner_service(process, ladder, referee, registry, name, backend)
    process.serve(service, drain_seconds, log_format, as_json)

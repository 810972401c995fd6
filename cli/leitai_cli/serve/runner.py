"""Assembles a runner: its backend of sandboxes, pods or metered bots alone, and its work loop."""

import asyncio
import contextlib
import logging
import os
from collections.abc import AsyncIterator, Coroutine
from pathlib import Path
from typing import Any

from leitai.v1.work_pb2 import ClaimWorkRequest, Runtime
from leitai_cli.sandboxing import open_sandbox, safest_placement
from leitai_cli.sdk_dependencies import sdk_dependencies
from leitai_cli.serve.service_process import ServiceProcess
from leitai_core.errors import LeitaiError
from leitai_core.extras import needing_extra
from leitai_core.local import home
from leitai_core.system.cores import cores_of
from leitai_runner.confinement import Backend
from leitai_runner.fake_referee import serve_fake_referees
from leitai_runner.metered.backend import MeteredOnlyBackend
from leitai_runner.runtimes import tool_versions
from leitai_runner.runtimes.runtime import DEFAULT
from leitai_runner.sandbox import seccomp
from leitai_runner.sandbox.backend import SandboxBackend
from leitai_runner.sandbox.cores import choose_cores
from leitai_runner.work.artifact_cache import exclusive_folder
from leitai_runner.work.loop import Peers, WorkLoop

BackendContext = contextlib.AbstractAsyncContextManager[tuple[Backend, list[Runtime]]]
_log = logging.getLogger(__name__)


@contextlib.asynccontextmanager
async def metered_backend(
    name: str, jobs: int | None
) -> AsyncIterator[tuple[Backend, list[Runtime]]]:
    placement, count = await safest_placement(), jobs or len(cores_of())
    _log.info("runner %s runs up to %d metered bots, and no others", name, count)
    yield MeteredOnlyBackend(placement, list(range(count))), []


@contextlib.asynccontextmanager
async def sandbox_backend(
    name: str, wanted_cores: str | None, runtimes: Path | None
) -> AsyncIterator[tuple[Backend, list[Runtime]]]:
    sandbox = await open_sandbox(runtimes)
    cores = choose_cores(wanted_cores)
    probe = await sandbox.run(sandbox.runtimes[DEFAULT], ["sh", "-c", tool_versions.SCRIPT])
    _log.info("runner %s has the cores %s for bots", name, ", ".join(map(str, cores)))
    if sandbox.cgroup:
        _log.info("runner %s caps bots' memory in the control group %s", name, sandbox.cgroup)
    else:
        _log.info("runner %s has no control group of its own, so it only polls bots' memory", name)
    # Supervisors inherit this, so that watching one bot takes no time from another.
    if spare := os.sched_getaffinity(0) - set(cores):
        os.sched_setaffinity(0, spare)
    runtimes_offered = tool_versions.describe(sandbox.runtimes, probe.last_lines)
    yield SandboxBackend(sandbox, sdk_dependencies(_log.info), cores), runtimes_offered


@contextlib.asynccontextmanager
async def pod_backend(
    process: ServiceProcess, name: str, pod_template: Path, count: int
) -> AsyncIterator[tuple[Backend, list[Runtime]]]:
    with needing_extra("kubernetes", "A runner with pods"):
        from leitai_runner.pods.backend import PodBackend
        from leitai_runner.pods.cluster import open_cluster
        from leitai_runner.pods.orphans import OrphanCollector
        from leitai_runner.pods.template import Template
    if process.bind in ("0.0.0.0", "::"):
        message = "Bots' pods dial the runner at its --bind. Give its own pod's IP address there."
        raise LeitaiError("BAD_ADDRESS", message)
    template = Template(pod_template, name)
    async with (
        open_cluster(template.namespace) as cluster,
        serve_fake_referees(process.bind, process.extra_port(None, 1)) as door,
        # Started first, since orphaned pods may be what fills the quota.
        _in_background(OrphanCollector(cluster).run()),
    ):
        pods = PodBackend(cluster, template, door, list(range(count)))
        runtimes_offered = await pods.inspect_image()
        _log.info("runner %s has up to %d pods in %s", name, count, template.namespace)
        yield pods, runtimes_offered


@contextlib.asynccontextmanager
async def runner_service(
    process: ServiceProcess,
    ladder: str,
    referee: str,
    registry: str,
    name: str,
    backend_context: BackendContext,
) -> AsyncIterator[dict[str, str]]:
    async with (
        process.peer("ladder", ladder) as ladder_peer,
        process.peer("referee", referee) as referee_peer,
        process.peer("registry", registry) as registry_peer,
        backend_context as (backend, runtimes_offered),
    ):
        if not seccomp.is_available():
            _log.warning("there is no libseccomp, so only WebAssembly confines metered bots")
        peers = Peers(ladder_peer, referee_peer, registry_peer)
        with exclusive_folder(home.folder() / "runners") as folder:
            claim = ClaimWorkRequest(runner=name, runtimes=runtimes_offered, metered=True)
            claim.metered_only = isinstance(backend, MeteredOnlyBackend)
            loop = WorkLoop(claim, peers, backend, folder)
            process.drain.add(loop.drain)
            async with _in_background(loop.run()):
                yield {}


@contextlib.asynccontextmanager
async def _in_background(work: Coroutine[Any, Any, None]) -> AsyncIterator[None]:
    """Run `work` during the block, and fail if it does, without a task group's ExceptionGroup."""
    block, running = asyncio.current_task(), asyncio.create_task(work)
    assert block is not None
    running.add_done_callback(lambda _: running.cancelled() or block.cancel())
    try:
        yield
    finally:
        running.cancel()
        with contextlib.suppress(asyncio.CancelledError):
            await running

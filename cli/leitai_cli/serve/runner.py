"""Puts a runner together to work for a ladder."""

import asyncio
import contextlib
import logging
import os
import socket
from collections.abc import AsyncIterator, Coroutine
from pathlib import Path
from typing import Any

from leitai.v1.work_pb2 import ClaimWorkRequest, Runtime
from leitai_cli.sandboxing import open_sandbox
from leitai_cli.sdk_dependencies import sdk_supplies
from leitai_cli.serve.service_process import Daemon
from leitai_core.errors import LeitaiError
from leitai_core.extras import needing_extra
from leitai_core.local import home
from leitai_runner.confinement import Backend
from leitai_runner.fake_referee import open_stage_door
from leitai_runner.runtimes import contents
from leitai_runner.runtimes.runtime import DEFAULT
from leitai_runner.sandbox.backend import Sandboxes
from leitai_runner.sandbox.cores import choose_cores
from leitai_runner.work.cache import own_folder
from leitai_runner.work.loop import Peers, WorkLoop

Opening = contextlib.AbstractAsyncContextManager[tuple[Backend, list[Runtime]]]
_log = logging.getLogger(__name__)


def runner_name(given: str | None) -> str:
    return (given or "").strip() or f"{socket.gethostname()}-{os.getpid()}"


@contextlib.asynccontextmanager
async def in_sandboxes(
    name: str, wanted_cores: str | None, runtimes: Path | None
) -> AsyncIterator[tuple[Backend, list[Runtime]]]:
    sandbox = await open_sandbox(runtimes)
    cores = choose_cores(wanted_cores)
    asked = await sandbox.run(sandbox.runtimes[DEFAULT], ["sh", "-c", contents.SCRIPT])
    _log.info("runner %s has the cores %s for bots", name, ", ".join(map(str, cores)))
    # Its wardens follow it, so that watching one bot takes no time from another.
    if spare := os.sched_getaffinity(0) - set(cores):
        os.sched_setaffinity(0, spare)
    offered = contents.describe(sandbox.runtimes, asked.last_lines)
    yield Sandboxes(sandbox, sdk_supplies(_log.info), cores), offered


@contextlib.asynccontextmanager
async def in_pods(
    daemon: Daemon, name: str, pod_template: Path, count: int
) -> AsyncIterator[tuple[Backend, list[Runtime]]]:
    with needing_extra("kubernetes", "A runner with pods"):
        from leitai_runner.pods.backend import Pods
        from leitai_runner.pods.cluster import open_cluster
        from leitai_runner.pods.orphans import Sweeper
        from leitai_runner.pods.template import Template
    if daemon.bind in ("0.0.0.0", "::"):
        message = "Bots' pods dial the runner at its --bind. Give its own pod's IP address there."
        raise LeitaiError("BAD_ADDRESS", message)
    template = Template(pod_template, name)
    async with (
        open_cluster(template.namespace) as cluster,
        open_stage_door(daemon.bind, daemon.beside(None, 1)) as door,
        # From the first, since orphans may be what fills the quota.
        _beside(Sweeper(cluster).run()),
    ):
        pods = Pods(cluster, template, door, list(range(count)))
        offered = await pods.survey()
        _log.info("runner %s has up to %d pods in %s", name, count, template.namespace)
        yield pods, offered


@contextlib.asynccontextmanager
async def working(
    daemon: Daemon, ladder: str, referee: str, registry: str, name: str, opening: Opening
) -> AsyncIterator[dict[str, str]]:
    async with (
        daemon.peer("ladder", ladder) as ladder_peer,
        daemon.peer("referee", referee) as referee_peer,
        daemon.peer("registry", registry) as registry_peer,
        opening as (backend, offered),
    ):
        peers = Peers(ladder_peer, referee_peer, registry_peer)
        with own_folder(home.folder() / "runners") as folder:
            loop = WorkLoop(ClaimWorkRequest(runner=name, runtimes=offered), peers, backend, folder)
            daemon.drain.add(loop.drain)
            async with _beside(loop.run()):
                yield {}


@contextlib.asynccontextmanager
async def _beside(work: Coroutine[Any, Any, None]) -> AsyncIterator[None]:
    """If the work fails, so does the block. Unlike a task group, it leaves errors unwrapped."""
    block, running = asyncio.current_task(), asyncio.create_task(work)
    assert block is not None
    running.add_done_callback(lambda _: running.cancelled() or block.cancel())
    try:
        yield
    finally:
        running.cancel()
        with contextlib.suppress(asyncio.CancelledError):
            await running

"""Puts a runner together to work for a ladder."""

import asyncio
import contextlib
import logging
import os
import socket
from collections.abc import AsyncIterator, Coroutine
from pathlib import Path
from typing import Any

from leitai.v1.work_pb2 import ClaimWorkRequest
from leitai_cli import home
from leitai_cli.daemon import Daemon
from leitai_cli.sandboxing import open_sandbox, sdk_supplies
from leitai_runner.runtimes.contents import describe
from leitai_runner.sandbox.cores import choose_cores
from leitai_runner.work.cache import own_folder
from leitai_runner.work.loop import Peers, WorkLoop

_log = logging.getLogger(__name__)


@contextlib.asynccontextmanager
async def working(
    daemon: Daemon,
    ladder: str,
    referee: str,
    registry: str,
    name: str | None,
    wanted_cores: str | None,
    runtimes: Path | None,
) -> AsyncIterator[dict[str, str]]:
    sandbox = await open_sandbox(runtimes)
    cores = choose_cores(wanted_cores)
    name = (name or "").strip() or f"{socket.gethostname()}-{os.getpid()}"
    who = ClaimWorkRequest(runner=name, runtimes=await describe(sandbox))
    _log.info("runner %s has the cores %s for bots", name, ", ".join(map(str, cores)))
    # Its wardens follow it, so that watching one bot takes no time from another.
    if spare := os.sched_getaffinity(0) - set(cores):
        os.sched_setaffinity(0, spare)
    async with (
        daemon.peer("ladder", ladder) as ladder_peer,
        daemon.peer("referee", referee) as referee_peer,
        daemon.peer("registry", registry) as registry_peer,
    ):
        peers = Peers(ladder_peer, referee_peer, registry_peer)
        with own_folder(home.folder() / "runners") as folder:
            loop = WorkLoop(who, peers, sandbox, sdk_supplies(_log.info), cores, folder)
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

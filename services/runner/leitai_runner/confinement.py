"""The interfaces for running untrusted bots in isolation, which `sandbox` and `pods` implement."""

import asyncio
import dataclasses
from collections.abc import Collection, Mapping, Sequence
from contextlib import AbstractAsyncContextManager
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from leitai.v1.referee_pb2 import CpuWait
from leitai_runner.bots.program import Program
from leitai_runner.processes.bot_process import Exit
from leitai_runner.runtimes.runtime import Runtime

if TYPE_CHECKING:
    from leitai_runner.fake_referee import FakeReferee
    from leitai_runner.metered.process import Placement
    from leitai_runner.uploads.recipe import Recipe

MEMORY_MIB = 1024
"""A bot's memory limit, unless a season sets another."""


class Process(Protocol):
    """A running bot or build, whether or not it is confined."""

    exited: asyncio.Task[Exit]

    async def settle(self) -> None:
        """Wait until it has started and obeyed the last `pause` or `resume`, or has exited."""

    def kill(self) -> None: ...

    def pause(self) -> None: ...

    def resume(self) -> None: ...

    async def cpu_wait(self, since: float, answered_at: float = 0) -> CpuWait:
        """Return how long other programs have kept it off the CPU. See `CpuWaitQuery`."""


class Confinement(Protocol):
    """Starts the builds and bots of one job, under that job's limits."""

    @property
    def at_once(self) -> int:
        """How many of the job's bots may run at the same time, or 0 for any number."""

    def ready(self, programs: Sequence[Program]) -> AbstractAsyncContextManager[None]:
        """Do the slow set-up before any clock runs. In the block, each program may start once."""

    def start(self, number: int, program: Program, log: Path, address: str, ticket: str) -> Process:
        """Start a bot. `address` is the listener that serves its seat."""

    def fake_referee(self) -> AbstractAsyncContextManager["FakeReferee"]:
        """Open a fake referee that the confined bots can reach."""

    async def build(
        self, recipe: "Recipe", source: Path, names: Collection[str], log: Path
    ) -> bytes:
        """Build a copy of `source`, whose files are `names`, and return the built archive."""


class Backend(Protocol):
    """Where a runner runs its bots: in sandboxes on this machine, or in pods."""

    @property
    def runtimes(self) -> Mapping[str, Runtime]: ...

    @property
    def cores(self) -> list[int]:
        """All the cores that jobs may borrow."""

    def least_cores(self, seats: int, *, realtime: bool) -> int:
        """Return how many cores a job needs before it can start."""

    def confine(self, kind: str, cores: list[int], memory_mib: int) -> Confinement:
        """Return the confinement for one job. `kind` is build, admit or match."""

    def place(self, cores: list[int]) -> "Placement":
        """Return where one metered job's workers run. They never need pods."""


async def finish(process: Process, seconds: float) -> Exit:
    """Wait for a process to exit, and kill it after `seconds`."""
    try:
        in_time, _ = await asyncio.wait([process.exited], timeout=seconds)
    finally:
        process.kill()
        ended = await asyncio.shield(process.exited)
    late = f"it took over {seconds:,.0f} seconds"
    return ended if in_time else dataclasses.replace(ended, breach=late)

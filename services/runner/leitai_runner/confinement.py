"""What the runner asks of a way to hold strangers' code. There are two: `sandbox` and `pods`."""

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
    from leitai_runner.fake_referee import Stage
    from leitai_runner.uploads.recipe import Recipe

MEMORY_MIB = 1024
"""Unless a season says otherwise."""


class Process(Protocol):
    """Confined or not."""

    exited: asyncio.Task[Exit]

    async def settle(self) -> None: ...

    def kill(self) -> None: ...

    def pause(self) -> None: ...

    def resume(self) -> None: ...

    async def cpu_wait(self, since: float) -> CpuWait:
        """How long other programs have kept it off the CPU since that time of day."""


class Confinement(Protocol):
    """The conditions of one job."""

    @property
    def at_once(self) -> int:
        """How many of its bots may think at a time, or 0 for any number."""

    def ready(self, programs: Sequence[Program]) -> AbstractAsyncContextManager[None]:
        """Does whatever is slow, before any clock runs. Within it, each may be started once."""

    def start(self, number: int, program: Program, log: Path, address: str, ticket: str) -> Process:
        """`address` is the listener of its seat."""

    def stage(self) -> AbstractAsyncContextManager["Stage"]:
        """One that its bots can reach."""

    async def build(
        self, recipe: "Recipe", source: Path, names: Collection[str], log: Path
    ) -> bytes:
        """Runs the build step on a copy of `source`, which holds `names`. Gives the archive."""


class Backend(Protocol):
    """Where a runner's bots go."""

    @property
    def runtimes(self) -> Mapping[str, Runtime]: ...

    @property
    def cores(self) -> list[int]:
        """All that it has to lend."""

    def least_cores(self, seats: int, *, realtime: bool) -> int:
        """With fewer, a job does not start."""

    def confine(self, kind: str, cores: list[int], memory_mib: int) -> Confinement:
        """`kind` is build, admit or match."""


async def finish(process: Process, seconds: float) -> Exit:
    """Wait for it to exit, and kill it if it takes longer."""
    try:
        in_time, _ = await asyncio.wait([process.exited], timeout=seconds)
    finally:
        process.kill()
        ended = await asyncio.shield(process.exited)
    late = f"it took over {seconds:,.0f} seconds"
    return ended if in_time else dataclasses.replace(ended, breach=late)

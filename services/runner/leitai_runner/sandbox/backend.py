"""Holds each build and each bot in a sandbox, on cores of this machine."""

import asyncio
import contextlib
import os
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from leitai_core.errors import LeitaiError
from leitai_runner.bots.program import Program
from leitai_runner.confinement import MEMORY_MIB
from leitai_runner.fake_referee import Stage, open_stage
from leitai_runner.runtimes.runtime import Runtime
from leitai_runner.runtimes.sdk_dependencies import Supplies
from leitai_runner.sandbox.box import Sandbox
from leitai_runner.sandbox.cores import check_fit
from leitai_runner.sandbox.plan import BOT, OURS, RELEASE
from leitai_runner.sandbox.planning import build_memory_mib, for_build, for_seat
from leitai_runner.sandbox.process import BoxedProcess
from leitai_runner.uploads.building import finish_build
from leitai_runner.uploads.built import pack
from leitai_runner.uploads.recipe import Recipe

_SOURCE = f"{OURS}/source"


@dataclass(frozen=True)
class SandboxConfinement:
    sandbox: Sandbox
    supplies: Supplies
    cores: list[int]
    memory_mib: int = MEMORY_MIB

    @property
    def at_once(self) -> int:
        return len(self.cores)

    def ready(self, programs: Sequence[Program]) -> contextlib.AbstractAsyncContextManager[None]:
        return contextlib.nullcontext()

    def start(
        self, number: int, program: Program, log: Path, address: str, ticket: str
    ) -> BoxedProcess:
        """The seats of a batch are consecutive, so each has a core to itself."""
        core = self.cores[number % len(self.cores)]
        runtime = self.sandbox.runtimes[program.runtime]
        plan = self.sandbox.plan(runtime, program.command, [core], self.memory_mib)
        own = {BOT: str(program.folder)} if program.folder else {}
        plan = plan._replace(shown=plan.shown | own | {RELEASE: str(program.release)})
        return BoxedProcess(for_seat(plan, program).seated(address, ticket), log)

    def stage(self) -> contextlib.AbstractAsyncContextManager[Stage]:
        return open_stage()

    async def build(self, recipe: Recipe, source: Path, names: Collection[str], log: Path) -> bytes:
        runtime = self.sandbox.runtimes[recipe.runtime]
        memory_mib = build_memory_mib(self.memory_mib)
        plan = for_build(self.sandbox.plan(runtime, recipe.build, self.cores, memory_mib))
        plan = plan._replace(shown=plan.shown | {_SOURCE: str(source)}, copied={BOT: _SOURCE})
        shortage = None
        try:
            plan = await self.supplies.add_to(plan, runtime, names)
        except LeitaiError as error:
            shortage = error
        process = BoxedProcess(plan, log, keeps_folder=True)
        try:
            await finish_build(process, shortage)
            return await asyncio.to_thread(pack, recipe, Path(f"/proc/self/fd/{process.folder}"))
        finally:
            if process.folder is not None:
                os.close(process.folder)


@dataclass(frozen=True)
class Sandboxes:
    sandbox: Sandbox
    supplies: Supplies
    cores: list[int]

    @property
    def runtimes(self) -> Mapping[str, Runtime]:
        return self.sandbox.runtimes

    def least_cores(self, seats: int, *, realtime: bool) -> int:
        check_fit(seats, len(self.cores), realtime=realtime)
        return seats if realtime else 1

    def confine(self, kind: str, cores: list[int], memory_mib: int) -> SandboxConfinement:
        return SandboxConfinement(self.sandbox, self.supplies, cores, memory_mib)

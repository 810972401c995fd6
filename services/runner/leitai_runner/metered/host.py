"""Loads one game's metered bots into worker processes, and keeps those for the next match."""

import contextlib
import importlib.metadata
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from leitai.v1.referee_pb2 import Meter
from leitai_core.game.release import Release
from leitai_core.local import home
from leitai_runner.bots.program import Program
from leitai_runner.metered import loading
from leitai_runner.metered.bot import Loaded, MeteredBot
from leitai_runner.metered.cache import Cache
from leitai_runner.metered.compiler import COMPILE_SECONDS, Compiler
from leitai_runner.metered.eligibility import not_metered
from leitai_runner.metered.machine.clock import FUEL_PER_NS, HOST_VERSION
from leitai_runner.metered.messages import StopError
from leitai_runner.metered.process import Placement, WorkerProcess, start_worker

_MAX_IDLE_WORKERS = 16


@dataclass(frozen=True)
class _Idle:
    key: object
    loaded: Loaded
    cleanup: contextlib.AsyncExitStack


class MeteredHost:
    """A worker only ever runs one bot, and gives it a fresh instance for each match."""

    def __init__(
        self,
        release: Release,
        memory_mib: int,
        placement: Placement | None = None,
        notify: Callable[[str], None] = lambda text: None,
        compile_seconds: int = COMPILE_SECONDS,
    ) -> None:
        self._release = release
        self._memory_mib = memory_mib
        self._placement = placement or Placement()
        self._notify = notify
        self._compile_seconds = compile_seconds
        self._compiler = Compiler(Cache(home.cache_folder()), self._placement)
        self._idle: list[_Idle] = []
        """From least to most recently used."""
        self._unloadable: dict[object, Loaded] = {}

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        async with contextlib.AsyncExitStack() as stack:
            while self._idle:
                stack.push_async_exit(self._idle.pop().cleanup)

    @cached_property
    def meter(self) -> Meter:
        return Meter(
            fuel_per_ms=FUEL_PER_NS * 10**6,
            runtime=f"wasmtime {importlib.metadata.version('wasmtime')}",
            host_version=HOST_VERSION,
            memory_mib=self._memory_mib,
        )

    @contextlib.asynccontextmanager
    async def bot(self, program: Program) -> AsyncIterator[MeteredBot]:
        """Yield a bot for one match. `program` is one for a sandbox, whose files never change."""
        key = program.folder, *program.command
        async with contextlib.AsyncExitStack() as stack:
            loaded = self._unloadable.get(key) or self._take_idle(key, stack)
            bot = MeteredBot(loaded or await self._load(program, stack))
            yield bot
            if not isinstance(bot.loaded.worker, WorkerProcess):
                self._unloadable[key] = bot.loaded
            elif bot.leaves_worker_idle:
                self._idle.append(_Idle(key, bot.loaded, stack.pop_all()))
        if len(self._idle) > _MAX_IDLE_WORKERS:
            await self._idle.pop(0).cleanup.aclose()

    async def prepare(self, program: Program) -> None:
        """Compile what the program needs, now."""
        async with self.bot(program):
            pass

    def _take_idle(self, key: object, stack: contextlib.AsyncExitStack) -> Loaded | None:
        if idle := next((each for each in self._idle if each.key == key), None):
            self._idle.remove(idle)
            stack.push_async_exit(idle.cleanup)
        return idle.loaded if idle else None

    async def _load(self, program: Program, stack: contextlib.AsyncExitStack) -> Loaded:
        if (run := program.own_arguments) is None:
            raise not_metered(f"{program.name} is a native program")
        files, compiler, interpreter = await loading.read_files(program), self._compiler, ""
        digest = loading.digest_of_files(files) if files else program.digest
        if program.speaks_json:
            try:
                image = await loading.wasm_image(compiler, run, files, self._compile_seconds)
            except StopError as error:
                return Loaded(error.stopped, digest)
        else:
            image, interpreter = await loading.python_image(
                compiler, run, files, self._release, self._notify
            )
        worker = start_worker(self._placement, lambda open_: image.load(open_, self._memory_mib))
        return Loaded(await stack.enter_async_context(worker), digest, interpreter)

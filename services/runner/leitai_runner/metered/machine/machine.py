"""Checks a compiled module, runs it from start to stop, and says why it stopped."""

import contextlib
from collections.abc import Iterator, Mapping
from functools import partial

import wasmtime

from leitai_core.match.stops import Stop
from leitai_core.wasm.c_api import HostAllocator, HostFunctions
from leitai_runner.metered.machine import engine
from leitai_runner.metered.machine.clock import CALL_NS, NO_ANSWER
from leitai_runner.metered.machine.files import CallError
from leitai_runner.metered.machine.imports import Function, Imports
from leitai_runner.metered.machine.libc import LIBC
from leitai_runner.metered.machine.memory import Memory
from leitai_runner.metered.machine.system import System
from leitai_runner.metered.machine.wasi import WASI
from leitai_runner.metered.messages import StopError, Stopped

_MAX_TABLES = 8
_MAX_TABLE_ELEMENTS = 1_000_000
_TRAPS = {
    wasmtime.TrapCode.OUT_OF_FUEL: Stopped(Stop.OUT_OF_FUEL, NO_ANSWER),
    wasmtime.TrapCode.STACK_OVERFLOW: Stopped(Stop.STACK_OVERFLOW, "it overflowed its stack"),
}


class Machine:
    """Runs one program at a time, on a thread whose stack is `engine.THREAD_BYTES`."""

    def __init__(self, *, compiles_in_parallel: bool = False) -> None:
        config = engine.config()
        config.parallel_compilation = compiles_in_parallel
        self._allocator = HostAllocator(config)
        self.engine = wasmtime.Engine(config)
        self._linker = wasmtime.Linker(self.engine)
        # Each run's instances take the place of the last run's.
        self._linker.allow_shadowing = True
        self._functions = HostFunctions(self._linker)
        self._system: System
        for imports in (WASI, LIBC):
            for name, (signature, function) in imports.functions.items():
                call = partial(self._call, imports, function)
                self._functions.define(imports.module, name, signature, call)

    def check_command(self, module: wasmtime.Module) -> None:
        """Raise `StopError` unless the module is a WASI preview 1 command."""
        for each in module.imports:
            if each.module != WASI.module or each.name not in WASI.functions:
                name = ascii(f"{each.module}.{each.name}"[:100])
                raise StopError(Stop.UNKNOWN_IMPORT, f"it imports {name}, which is not in WASI")
        try:
            self._linker.instantiate_pre(module)
        except wasmtime.WasmtimeError as error:
            why = f"an import has the wrong type ({engine.cause(error)})"
            raise StopError(Stop.UNKNOWN_IMPORT, why) from None
        start = next((each.type for each in module.exports if each.name == "_start"), None)
        if not isinstance(start, wasmtime.FuncType) or start.params:
            raise StopError(Stop.BAD_MODULE, "it is a library, with no function _start")

    @contextlib.contextmanager
    def new_store(self, memory: Memory) -> Iterator[wasmtime.Store]:
        with self._allocator.using(memory), wasmtime.Store(self.engine) as store:
            store.set_limits(table_elements=_MAX_TABLE_ELEMENTS, tables=_MAX_TABLES, memories=1)
            yield store

    def run(
        self, store: wasmtime.Store, modules: Mapping[str, wasmtime.Module], system: System
    ) -> Stopped:
        """Instantiate the modules in order, and start the last."""
        self._system, self._functions.raised = system, None
        *libraries, (_, main) = modules.items()
        try:
            for name, module in libraries:
                self._linker.define_instance(store, name, self._linker.instantiate(store, module))
            start = self._linker.instantiate(store, main).exports(store)["_start"]
            assert isinstance(start, wasmtime.Func)
            start(store)
            stopped = Stopped(Stop.EXITED, exit_code=0)
        except (wasmtime.Trap, wasmtime.WasmtimeError) as error:
            stopped = _explain(self._functions.raised or error)
        has_failed = stopped.exit_code and stopped.code in (Stop.EXITED, Stop.TRAPPED)
        return out_of_memory(system.memory) if has_failed and system.memory.refusals else stopped

    def _call(self, imports: Imports, function: Function, *arguments: int) -> int | None:
        system = self._system
        system.clock.charge(CALL_NS)
        try:
            return function(system, *arguments)
        except CallError as error:
            return imports.on_error(system, error.errno)


def out_of_memory(memory: Memory) -> Stopped:
    return Stopped(Stop.OUT_OF_MEMORY, f"it ran out of memory, at {memory.limit >> 20:,} MiB")


def _explain(error: Exception) -> Stopped:
    if isinstance(error, EOFError | ConnectionError):
        raise error
    if isinstance(error, StopError):
        return error.stopped
    if isinstance(error, wasmtime.Trap) and error.trap_code in _TRAPS:
        return _TRAPS[error.trap_code]
    # Even a bug in the host counts as the bot's crash, or a bot could use one to void a loss.
    return Stopped(Stop.TRAPPED, f"it crashed ({engine.cause(error).removeprefix('wasm trap: ')})")

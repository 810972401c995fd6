"""Finds out whether a call that trapped had run out of memory.

wasmtime refuses memory silently, and the cartridge then traps just as it would on a bug. Calls
are pure, so the probe repeats the call in an engine whose memory it allocates, and so can watch.
"""

import contextlib
import dataclasses

import wasmtime
from wasmtime import component as wit

from leitai_core.wasm import runtime
from leitai_core.wasm.c_api import WatchedAllocator
from leitai_core.wasm.ceilings import Ceilings
from leitai_core.wasm.instance import Invoker


class MemoryProbe:
    """Compiles the component once more, so keep it. Safe to use from many threads at once."""

    def __init__(self, wasm: bytes) -> None:
        config = runtime.config()
        # The watched memory has no guard pages, so compiled code must check every access itself.
        config.signals_based_traps = False
        config.memory_reservation = 0
        config.memory_guard_size = 0
        config.memory_init_cow = False
        config.cranelift_opt_level = "none"
        self._allocator = WatchedAllocator(config)
        engine = wasmtime.Engine(config)
        self._invoker = Invoker(engine, wit.Component(engine, wasm))
        self._ticker = runtime.EpochTicker(engine)

    def runs_out(self, function: str, request: bytes, ceilings: Ceilings) -> bool:
        # The watched memory enforces the ceiling. wasmtime's own limit would be reached first.
        unlimited = dataclasses.replace(ceilings, memory_bytes=-1)
        with (
            self._allocator.watch(ceilings.memory_bytes) as memory,
            self._ticker,
            contextlib.suppress(wasmtime.WasmtimeError),
        ):
            self._invoker.invoke(function, request, unlimited, runtime.epochs_in(ceilings.time_ms))
        return memory.was_refused

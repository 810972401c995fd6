"""Finds out whether a call that trapped had run out of memory.

wasmtime refuses memory silently, and the cartridge then traps just as it would on a bug. Calls
are pure, so the probe repeats the call in an engine whose memory it allocates, and so can watch.
"""

import contextlib
import ctypes
import dataclasses
import mmap

import wasmtime
from wasmtime import component as wit

from leitai_core.wasm import runtime
from leitai_core.wasm.c_api import HostAllocator
from leitai_core.wasm.ceilings import Ceilings
from leitai_core.wasm.instance import Invoker


class _WatchedMemory:
    """The linear memory of one call. It records whether the call asked for too much."""

    def __init__(self, capacity: int) -> None:
        self._pages = mmap.mmap(-1, capacity)
        self.address = ctypes.addressof(ctypes.c_char.from_buffer(self._pages))
        self.size, self.capacity = 0, capacity
        self.was_refused = False

    def grow(self, size: int) -> bool:
        if size > self.capacity:
            self.was_refused = True
            return False
        self.size = size
        return True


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
        self._allocator = HostAllocator(config)
        engine = wasmtime.Engine(config)
        self._invoker = Invoker(engine, wit.Component(engine, wasm))
        self._ticker = runtime.EpochTicker(engine)

    def runs_out(self, function: str, request: bytes, ceilings: Ceilings) -> bool:
        # The watched memory enforces the ceiling. wasmtime's own limit would be reached first.
        unlimited = dataclasses.replace(ceilings, memory_bytes=-1)
        memory = _WatchedMemory(ceilings.memory_bytes)
        with (
            self._allocator.using(memory),
            self._ticker,
            contextlib.suppress(wasmtime.WasmtimeError),
        ):
            self._invoker.invoke(function, request, unlimited, runtime.epochs_in(ceilings.time_ms))
        return memory.was_refused

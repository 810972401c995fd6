"""Finds out whether a call that trapped had been refused memory.

wasmtime refuses memory silently, and the cartridge then traps just as it would on a bug. Calls
are pure, so the trap is reproduced in an engine whose memory we hand out, and so can watch.
"""

import contextlib
import ctypes
import dataclasses
import mmap
import threading
from typing import Any

import wasmtime
from wasmtime import _ffi as ffi
from wasmtime import component as wit

from leitai_cartridge_host.ceilings import Ceilings
from leitai_cartridge_host.instance import Invoker


def ran_out_of_memory(
    config: wasmtime.Config, wasm: bytes, function: str, request: bytes, ceilings: Ceilings
) -> bool:
    memory = _WatchedMemory(ceilings.memory_bytes)
    # Our memory has no guard pages, so the compiled code must check every access itself.
    config.signals_based_traps = False
    config.memory_reservation = 0
    config.memory_guard_size = 0
    config.memory_init_cow = False
    config.cranelift_opt_level = "none"
    ffi.wasmtime_config_host_memory_creator_set(config.ptr(), memory.creator)
    engine = wasmtime.Engine(config)
    invoker = Invoker(engine, wit.Component(engine, wasm))

    # The ceiling is now the watched memory's to enforce; wasmtime's would come first.
    unlimited = dataclasses.replace(ceilings, memory_bytes=-1)
    timer = threading.Timer(ceilings.time_ms / 1000, engine.increment_epoch)
    timer.start()
    try:
        with contextlib.suppress(wasmtime.WasmtimeError):
            invoker.invoke(function, request, unlimited, epochs=1)
    finally:
        timer.cancel()
    return memory.refused


class _WatchedMemory:
    """The single linear memory of one call, behind the callbacks that wasmtime asks for."""

    def __init__(self, ceiling: int) -> None:
        self.refused = False
        self._size = 0
        self._pages = (ctypes.c_char * ceiling).from_buffer(mmap.mmap(-1, ceiling))
        self._get_callback = ffi.wasmtime_memory_get_callback_t(self._get)
        self._grow_callback = ffi.wasmtime_memory_grow_callback_t(self._grow)
        self.creator = ffi.wasmtime_memory_creator_t(
            new_memory=ffi.wasmtime_new_memory_callback_t(self._create)
        )

    def _create(self, env: int, request: Any, memory: Any) -> int:
        memory.contents.get_memory = self._get_callback
        memory.contents.grow_memory = self._grow_callback
        return self._grow(env, request.contents.minimum)

    def _get(self, env: int, size: Any, capacity: Any) -> int:
        size[0] = self._size
        capacity[0] = len(self._pages)
        return ctypes.addressof(self._pages)

    def _grow(self, env: int, size: int) -> int:
        """Return 0, or the address of an error that wasmtime then owns."""
        if size > len(self._pages):
            self.refused = True
            return ctypes.addressof(ffi.wasmtime_error_new(b"over the ceiling").contents)
        self._size = size
        return 0

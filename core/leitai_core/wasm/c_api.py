"""The only module that uses the wasmtime binding's private C interface.

The binding's own `Func.__call__` is three times as slow: it decodes both strings, copies the
answer before its size is known, and leaks a little on every call. The pooling allocator and
custom memories have no public API.
"""

import contextlib
import ctypes
import mmap
import re
import threading
from collections.abc import Iterator
from typing import Any

import wasmtime
from wasmtime import _ffi as ffi
from wasmtime import component as wit

from leitai_core.errors import Blame, CartridgeError, LeitaiError

_ERROR_CODE = re.compile(r"[A-Z][A-Z0-9_]{0,63}")
_MAX_MESSAGE_BYTES = 2000
_Arguments = ffi.wasmtime_component_val_t * 2


def new_engine(config: wasmtime.Config) -> wasmtime.Engine:
    engine = wasmtime.Engine(config)
    # The binding does not check for a null engine, and using or freeing one is a segfault.
    if not engine.ptr():
        engine._consume()
        raise LeitaiError(
            "NO_ADDRESS_SPACE",
            "The sandbox cannot reserve its address space. Lift the limit of `ulimit -v`.",
            Blame.PLATFORM,
        )
    return engine


def use_pool(config: wasmtime.Config, *, instances: int, tables: int, table_elements: int) -> None:
    """Switch to the pooling allocator, sized for one call at a time."""
    pool = ffi.wasmtime_pooling_allocation_config_new()
    ffi.wasmtime_pooling_allocation_config_total_memories_set(pool, 1)
    ffi.wasmtime_pooling_allocation_config_total_core_instances_set(pool, instances)
    ffi.wasmtime_pooling_allocation_config_total_tables_set(pool, tables)
    ffi.wasmtime_pooling_allocation_config_table_elements_set(pool, table_elements)
    ffi.wasmtime_pooling_allocation_config_total_stacks_set(pool, 0)
    ffi.wasmtime_pooling_allocation_config_total_gc_heaps_set(pool, 0)
    ffi.wasmtime_pooling_allocation_strategy_set(config.ptr(), pool)
    ffi.wasmtime_pooling_allocation_config_delete(pool)


def call_function(
    invoke: wit.Func, store: wasmtime.Store, function: str, request: bytes, max_bytes: int
) -> bytes:
    """Call a cartridge's `invoke` export, and return an answer of up to `max_bytes`."""
    # wasmtime only reads its arguments, so they can point into Python's own bytes.
    texts = (function.encode(), request)
    arguments = _Arguments()
    for argument, text in zip(arguments, texts, strict=True):
        argument.kind = ffi.WASMTIME_COMPONENT_STRING
        argument.of.string.size = len(text)
        argument.of.string.data = ctypes.cast(
            ctypes.c_char_p(text), ctypes.POINTER(ffi.wasm_byte_t)
        )
    returned = ffi.wasmtime_component_val_t()
    error = ffi.wasmtime_component_func_call(
        invoke._func, store._context(), arguments, 2, returned, 1
    )
    if error:
        raise wasmtime.WasmtimeError._from_ptr(error)
    try:
        return _answer(returned.of.result, max_bytes)
    finally:
        ffi.wasmtime_component_val_delete(returned)


def _answer(result: ffi.wasmtime_component_valresult_t, max_bytes: int) -> bytes:
    value = result.val.contents.of
    if not result.is_ok:
        code, kind, message = (value.record.data[field].val.of for field in range(3))
        raise _refusal(_text(code.string), _text(kind.enumeration), _text(message.string))
    if value.string.size > max_bytes:
        raise LeitaiError(
            "RESPONSE_TOO_LARGE",
            f"The cartridge answered {value.string.size:,} bytes, over the ceiling of "
            f"{max_bytes:,}. Ask for less in one call.",
            Blame.CARTRIDGE,
        )
    return ctypes.string_at(value.string.data, value.string.size)


def _text(string: ffi.wasm_byte_vec_t) -> str:
    head = ctypes.string_at(string.data, min(string.size, _MAX_MESSAGE_BYTES))
    return head.decode(errors="ignore")


def _refusal(code: str, kind: str, message: str) -> LeitaiError:
    if not _ERROR_CODE.fullmatch(code):
        return LeitaiError(
            "BAD_ERROR_CODE",
            f"The cartridge failed with the code {code!r}, which must match "
            f"{_ERROR_CODE.pattern}. It said: {message}",
            Blame.CARTRIDGE,
        )
    return CartridgeError(code, message, caller_input=kind == "caller-input")


class WatchedMemory:
    """The linear memory of one call. It records whether the call asked for too much."""

    def __init__(self, max_bytes: int) -> None:
        self.was_refused = False
        self._size = 0
        self._pages = mmap.mmap(-1, max_bytes)
        self._address = ctypes.addressof(ctypes.c_char.from_buffer(self._pages))

    def get(self, size: Any, capacity: Any) -> int:
        size[0], capacity[0] = self._size, len(self._pages)
        return self._address

    def grow(self, size: int) -> int:
        """Return 0, or the address of an error that wasmtime then owns."""
        if size > len(self._pages):
            self.was_refused = True
            return ctypes.addressof(ffi.wasmtime_error_new(b"over the ceiling").contents)
        self._size = size
        return 0


class WatchedAllocator:
    """Gives each call on an engine the `WatchedMemory` of its thread. Outlive that engine."""

    def __init__(self, config: wasmtime.Config) -> None:
        current = self._current = threading.local()
        get = ffi.wasmtime_memory_get_callback_t(lambda _, *sizes: current.memory.get(*sizes))
        grow = ffi.wasmtime_memory_grow_callback_t(lambda _, size: current.memory.grow(size))

        def create(_: int, request: Any, memory: Any) -> Any:
            memory.contents.get_memory, memory.contents.grow_memory = get, grow
            return current.memory.grow(request.contents.minimum)

        new_memory = ffi.wasmtime_new_memory_callback_t(create)
        self._creator = ffi.wasmtime_memory_creator_t(new_memory=new_memory)
        ffi.wasmtime_config_host_memory_creator_set(config.ptr(), self._creator)

    @contextlib.contextmanager
    def watch(self, max_bytes: int) -> Iterator[WatchedMemory]:
        self._current.memory = memory = WatchedMemory(max_bytes)
        try:
            yield memory
        finally:
            del self._current.memory

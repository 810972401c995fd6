"""The only module that uses the wasmtime binding's private C interface.

The binding's own `Func.__call__` is three times as slow: it decodes both strings, copies the
answer before its size is known, and leaks a little on every call. Its host functions are slow
too. The pooling allocator, custom memories and deep stacks have no public API.
"""

import contextlib
import ctypes
import re
import struct
import threading
from collections.abc import Callable, Iterator
from typing import Any, Protocol

import wasmtime
from wasmtime import _ffi as ffi
from wasmtime import component as wit

from leitai_core.errors import Blame, CartridgeError, LeitaiError

_ERROR_CODE = re.compile(r"[A-Z][A-Z0-9_]{0,63}")
_MAX_MESSAGE_BYTES = 2000
_Arguments = ffi.wasmtime_component_val_t * 2
_RAW_VALUES = {"i": "I12x", "I": "Q8x"}
"""The layout of each kind of integer in a `wasmtime_val_raw_t`."""
_RawCallback = ctypes.CFUNCTYPE(ctypes.c_size_t, *[ctypes.c_size_t] * 4)
_NO_FINALIZER = ctypes.cast(0, ctypes.CFUNCTYPE(None, ctypes.c_void_p))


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


def quick_function(function: wit.Func, store: wasmtime.Store, kinds: str) -> Callable[..., str]:
    """Wrap an export that returns `result<string, string>`, for many calls, one at a time.

    `kinds` has a `u` for each u32 parameter, and then an `s` if the last is a string.
    """
    value, count = ffi.wasmtime_component_val_t, len(kinds)
    size, offset = ctypes.sizeof(value), value.of.offset
    fields = {"u": f"I{size - offset - 4}x", "s": f"QQ{size - offset - 16}x"}
    pack = struct.Struct("<" + "".join(f"B{offset - 1}x{fields[it]}" for it in kinds)).pack_into
    tags = {"u": ffi.WASMTIME_COMPONENT_U32, "s": ffi.WASMTIME_COMPONENT_STRING}
    # Each parameter's tag, and room for its value. A string's is its size and its address.
    words = [word for it in kinds for word in (tags[it].value, 0, 0)[: 2 + (it == "s")]]
    numbers, has_text = slice(1, 2 * kinds.count("u"), 2), kinds.endswith("s")
    arguments, returned = (value * count)(), value()
    result, pointer = returned.of.result, ctypes.pointer(returned)
    call = ffi.dll.wasmtime_component_func_call
    delete = ffi.dll.wasmtime_component_val_delete
    fixed = ctypes.pointer(function._func), store._context(), arguments, count, pointer, 1
    text_pointer = ctypes.c_char_p()
    text_address = ctypes.c_size_t.from_buffer(text_pointer)

    def run(*given: Any) -> str:
        if has_text:
            # wasmtime only reads its arguments, so the string can stay in Python's own bytes.
            text_pointer.value = text = given[-1].encode()
            words[numbers], words[-2:] = given[:-1], (len(text), text_address.value)
        else:
            words[numbers] = given
        pack(arguments, 0, *words)
        if error := call(*fixed):
            raise wasmtime.WasmtimeError._from_ptr(error)
        try:
            string = result.val[0].of.string
            answer = ctypes.string_at(string.data, string.size).decode()
            if result.is_ok:
                return answer
            raise CartridgeError("BAD_REQUEST", answer[:_MAX_MESSAGE_BYTES], caller_input=True)
        finally:
            delete(pointer)
            # The next call frees whatever this still claims to hold.
            returned.kind = ffi.WASMTIME_COMPONENT_BOOL

    return run


def raw_function(function: object, store: wasmtime.Store, count: int) -> Callable[..., int] | None:
    """Wrap a core function for many calls, one at a time. None unless it takes `count` of i32."""
    if not isinstance(function, wasmtime.Func):
        return None
    kind, i32 = function.type(store), wasmtime.ValType.i32()
    if kind.params != [i32] * count or kind.results not in ([], [i32]):
        return None
    room = max(1, count)
    values, trap = (ffi.wasmtime_val_raw_t * room)(), ctypes.POINTER(ffi.wasm_trap_t)()
    pack = struct.Struct("<" + _RAW_VALUES["i"] * count).pack_into
    result = ctypes.c_uint32.from_buffer(values)
    call = ffi.dll.wasmtime_func_call_unchecked
    fixed = store._context(), ctypes.pointer(function._func), values, room, ctypes.pointer(trap)

    def run(*arguments: int) -> int:
        pack(values, 0, *arguments)
        if error := call(*fixed):
            raise wasmtime.WasmtimeError._from_ptr(error)
        if trap:
            raised = wasmtime.Trap._from_ptr(ctypes.pointer(trap.contents))
            ctypes.memset(ctypes.byref(trap), 0, ctypes.sizeof(trap))
            raise raised
        return result.value

    return run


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


def allow_deep_stack(config: wasmtime.Config, stack_bytes: int) -> None:
    """Set the limit on the native stack. The calling thread's own stack must be larger."""
    config.max_wasm_stack = stack_bytes
    # wasmtime requires this one to be larger, even if nothing is async.
    ffi.wasmtime_config_async_stack_size_set(config.ptr(), 2 * stack_bytes)


def fuel_gauge(store: wasmtime.Store) -> Callable[[], int]:
    """Return a quicker `store.get_fuel`."""
    fuel = ctypes.c_uint64()
    get, arguments = ffi.dll.wasmtime_context_get_fuel, (store._context(), ctypes.pointer(fuel))

    def read() -> int:
        get(*arguments)
        return fuel.value

    return read


class HostFunctions:
    """Defines Python functions as imports. Keep it for as long as the linker's instances run."""

    def __init__(self, linker: wasmtime.Linker) -> None:
        self.raised: Exception | None = None
        """What a function last raised. The WebAssembly that called it got a trap."""
        self._linker = linker
        self._callbacks: list[object] = []

    def define(
        self, module: str, name: str, signature: str, function: Callable[..., int | None]
    ) -> None:
        """Define an import whose `signature` is such as "iI:i": i32 and i64, returning i32.

        The function is given unsigned integers.
        """
        kinds = {"i": wasmtime.ValType.i32, "I": wasmtime.ValType.i64}
        parameters, results = signature.split(":")
        layout = struct.Struct("<" + "".join(_RAW_VALUES[each] for each in parameters))
        unpack, values_at = layout.unpack, (ctypes.c_char * layout.size).from_address
        result_at = ctypes.c_uint64.from_address

        def call(environment: int, caller: int, values: int, count: int) -> int:
            try:
                result = function(*unpack(values_at(values)))
                if results:
                    result_at(values).value = result or 0
            except Exception as error:
                self.raised = error
                return ctypes.addressof(ffi.wasmtime_trap_new(b"", 0).contents)
            return 0

        self._callbacks.append(callback := _RawCallback(call))
        kind = wasmtime.FuncType(*([kinds[it]() for it in each] for each in (parameters, results)))
        error = ffi.wasmtime_linker_define_func_unchecked(
            self._linker.ptr(),
            *(module.encode(), len(module)),
            *(name.encode(), len(name)),
            kind.ptr(),
            ctypes.cast(callback, ffi.wasmtime_func_unchecked_callback_t),
            None,
            _NO_FINALIZER,
        )
        if error:
            raise wasmtime.WasmtimeError._from_ptr(error)


class HostMemory(Protocol):
    """A linear memory that the host allocates, so that it can see what is asked for."""

    address: int
    size: int
    capacity: int
    """The size up to which it never moves."""

    def grow(self, size: int) -> bool:
        """Become at least this large, or refuse."""


class HostAllocator:
    """Gives each instance on an engine the `HostMemory` of its thread. Outlive that engine."""

    def __init__(self, config: wasmtime.Config) -> None:
        current = self._current = threading.local()

        def describe(_: int, size: Any, capacity: Any) -> int:
            memory: HostMemory = current.memory
            size[0], capacity[0] = memory.size, memory.capacity
            return memory.address

        def grow(_: int, size: int) -> int:
            if current.memory.grow(size):
                return 0
            return ctypes.addressof(ffi.wasmtime_error_new(b"over the memory limit").contents)

        callbacks = (
            ffi.wasmtime_memory_get_callback_t(describe),
            ffi.wasmtime_memory_grow_callback_t(grow),
        )

        def create(_: int, request: Any, memory: Any) -> int:
            memory.contents.get_memory, memory.contents.grow_memory = callbacks
            return grow(0, request.contents.minimum)

        new_memory = ffi.wasmtime_new_memory_callback_t(create)
        self._creator = ffi.wasmtime_memory_creator_t(new_memory=new_memory)
        ffi.wasmtime_config_host_memory_creator_set(config.ptr(), self._creator)

    @contextlib.contextmanager
    def using(self, memory: HostMemory) -> Iterator[None]:
        self._current.memory = memory
        try:
            yield
        finally:
            del self._current.memory

"""A living instance of an engine whose memory this process reads and writes in place.

The component API hides an instance's memory, and copies a list one item at a time. So this runs
the component's core module itself, by the canonical ABI. It referees nothing, and is not timed.
"""

import ctypes
import math
import struct
import threading
from collections.abc import Callable
from typing import Any, Self

import numpy as np
import wasmtime
from numpy.typing import NDArray

from leitai_core.errors import Blame, CartridgeError, LeitaiError
from leitai_core.wasm.c_api import raw_function
from leitai_core.wasm.core_module import CoreModule

_RESULT = struct.Struct("<?3xII")
"""A `result<string, string>`: whether it is an error, and the string's address and size."""


class SharedInstance:
    """Calls the functions of one exported `interface`. A deep copy has a copy of the memory."""

    def __init__(self, module: CoreModule, interface: str) -> None:
        self._module, self._interface, self._lock = module, interface, threading.Lock()
        self._store = wasmtime.Store(module.engine)
        self._exports = wasmtime.Instance(self._store, module.module, []).exports(self._store)
        memory = self._exports["memory"]
        assert isinstance(memory, wasmtime.Memory)
        self._memory = memory
        self._base = ctypes.addressof(memory.data_ptr(self._store).contents)
        self._functions: dict[str, Callable[..., int]] = {}

    def call(self, function: str, request: bytes) -> bytes:
        """Call a `func(request: string) -> result<string, string>`. It releases the GIL."""
        name = f"{self._interface}#{function}"
        with self._lock:
            address = self._run("cabi_realloc", 0, 0, 1, len(request))
            self._span(address, len(request)).raw = request
            result = self._run(name, address, len(request))
            is_error, address, size = _RESULT.unpack(self._span(result, _RESULT.size))
            answer = self._span(address, size).raw
            self._run(f"cabi_post_{name}", result)
        if is_error:
            raise CartridgeError("BAD_REQUEST", answer.decode(errors="replace"), caller_input=True)
        return answer

    def run(self, function: str) -> None:
        """Call a `func()`. It releases the GIL."""
        with self._lock:
            self._run(f"{self._interface}#{function}")

    def array(self, address: int, dtype: str, shape: list[int]) -> NDArray[Any]:
        """Return part of the memory, which never moves, as an array that keeps it alive."""
        kind = np.dtype(dtype).newbyteorder("<")
        span = self._span(address, kind.itemsize * math.prod(shape))
        span.store = self._store  # type: ignore[attr-defined]
        return np.frombuffer(memoryview(span), kind).reshape(shape)

    def __deepcopy__(self, memo: object) -> Self:
        other = type(self)(self._module, self._interface)
        with self._lock:
            pages = self._memory.size(self._store)
            other._memory.grow(other._store, pages - other._memory.size(other._store))
            size = self._memory.data_len(self._store)
            ctypes.memmove(other._span(0, size), self._span(0, size), size)
        return other

    def _run(self, name: str, *arguments: int) -> int:
        if name not in self._functions:
            function = self._exports.get(name)
            if not (quick := raw_function(function, self._store, len(arguments))):
                message = f"The game's engine does not export `{name}` as it should. Rebuild it."
                raise LeitaiError("BAD_INTERFACE", message, Blame.CARTRIDGE)
            self._functions[name] = quick
        try:
            return self._functions[name](*arguments)
        except (wasmtime.Trap, wasmtime.WasmtimeError):
            message = "The game's engine crashed, or took over 4 GiB. Tell the game's author."
            raise LeitaiError("TRAPPED", message, Blame.CARTRIDGE) from None

    def _span(self, address: int, size: int) -> "ctypes.Array[ctypes.c_char]":
        if not 0 <= address <= address + size <= self._memory.data_len(self._store):
            message = "The game's engine pointed outside its memory. Tell the game's author."
            raise LeitaiError("TRAPPED", message, Blame.CARTRIDGE)
        return (ctypes.c_char * size).from_address(self._base + address)

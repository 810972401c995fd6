"""Configures wasmtime so that a module does the same, for the same fuel, on every processor."""

import wasmtime

from leitai_core.match.stops import Stop
from leitai_core.system.wasm import NEEDS_UNWIND_INFO, new_config
from leitai_core.wasm.c_api import allow_deep_stack
from leitai_runner.metered.machine.memory import GUARD_BYTES, RESERVATION_BYTES
from leitai_runner.metered.messages import StopError

STACK_BYTES = 32 << 20
THREAD_BYTES = STACK_BYTES + (8 << 20)
"""The stack of the thread that runs a bot, which must be larger than the bot's own limit."""
PROGRAM_NAME = "bot.wasm"
"""A module's first argument. It is fixed, so that renaming the file changes nothing."""
_MODULE_MAGIC = b"\0asm\x01\0\0\0"
_SETTINGS = {
    "consume_fuel": True,
    "cranelift_nan_canonicalization": True,
    "wasm_relaxed_simd": False,
    # Each of these could hold memory outside the one linear memory that is limited.
    "wasm_threads": False,
    "wasm_gc": False,
    "wasm_exceptions": False,
    "gc_support": False,
    "wasm_multi_memory": False,
    "wasm_memory64": False,
    # As `Memory` lays it out.
    "memory_reservation": RESERVATION_BYTES,
    "memory_guard_size": GUARD_BYTES,
    "memory_may_move": False,
    # Without this, each data segment becomes code. Go has 40,000, which take a minute to compile.
    "memory_init_cow": True,
    # Registering it with the system's unwinder is slow, and nothing unwinds through a bot.
    "native_unwind_info": NEEDS_UNWIND_INFO,
}


def config() -> wasmtime.Config:
    made = new_config()
    for name, value in _SETTINGS.items():
        setattr(made, name, value)
    made.parallel_compilation = False
    allow_deep_stack(made, STACK_BYTES)
    return made


def fingerprint(engine: wasmtime.Engine) -> bytes:
    """Return an empty module's code, which names the version, the settings and the processor."""
    return bytes(wasmtime.Module(engine, "(module)").serialize())


def cause(error: Exception) -> str:
    """Return the innermost cause of wasmtime's error, cut short since a module may name it."""
    return str(error).strip().splitlines()[-1].strip().lstrip("0123456789: ")[:200]


def new_module(engine: wasmtime.Engine, wasm: bytes) -> wasmtime.Module:
    """Compile a bot's module, or raise `StopError`."""
    if not wasm.startswith(_MODULE_MAGIC):
        kind = "a component, and not a" if wasm.startswith(_MODULE_MAGIC[:4]) else "no WebAssembly"
        raise StopError(Stop.BAD_MODULE, f"it is {kind} module")
    try:
        return wasmtime.Module(engine, wasm)
    except wasmtime.WasmtimeError as error:
        raise StopError(Stop.BAD_MODULE, f"it cannot be compiled ({cause(error)})") from None

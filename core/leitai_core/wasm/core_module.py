"""Compiles the core module inside a component, which unlike the component exports its memory."""

import functools
from pathlib import Path
from typing import NamedTuple

import wasmtime

from leitai_core.wasm import runtime
from leitai_core.wasm.c_api import new_engine
from leitai_core.wasm.compile_cache import compile_cached

_PREAMBLE_BYTES = 8
_CORE_MODULE_SECTION = 1


class CoreModule(NamedTuple):
    engine: wasmtime.Engine
    module: wasmtime.Module


@functools.lru_cache(maxsize=4)
def compile_core_module(component: bytes, interface: str, cache: Path) -> CoreModule | None:
    """Return the module that implements `interface`, or None if the component has none."""
    exported = f"{interface}#".encode()
    if not (wasm := next((it for it in _core_modules(component) if exported in it), None)):
        return None
    config = runtime.config()
    config.epoch_interruption = False
    # Arrays point into the memory.
    config.memory_may_move = False
    # A forked child would wait for ever on the compiler's threads, which it does not have.
    config.parallel_compilation = False
    engine = new_engine(config)
    settings = f"{runtime.fingerprint()} in place"
    return CoreModule(engine, compile_cached(engine, wasm, cache, settings, wasmtime.Module))


def _core_modules(component: bytes) -> list[bytes]:
    """Read the sections of a valid component. Each is an id, a size in LEB128, and its bytes."""
    modules, at = [], _PREAMBLE_BYTES
    while at < len(component):
        section, size = component[at], 0
        for shift in range(0, 32, 7):
            at += 1
            size |= (component[at] & 0x7F) << shift
            if component[at] < 0x80:
                break
        at += 1 + size
        if section == _CORE_MODULE_SECTION:
            modules.append(component[at - size : at])
    return modules

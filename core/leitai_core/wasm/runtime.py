"""Configures wasmtime, and advances the epoch counter that interrupts a call at its deadline."""

import importlib.metadata
import math
import threading
import time
import weakref

import wasmtime

from leitai_core.system.wasm import new_config
from leitai_core.wasm.c_api import use_pool
from leitai_core.wasm.instance import MAX_INSTANCES, MAX_TABLE_ELEMENTS, MAX_TABLES

EPOCH_MS = 5
_REST_SECONDS = 1
_SETTINGS = {
    "epoch_interruption": True,
    # Results must not depend on the processor.
    "cranelift_nan_canonicalization": True,
    "wasm_relaxed_simd": False,
    # Each of these could hold memory outside the one linear memory that is limited.
    "wasm_threads": False,
    "wasm_gc": False,
    "wasm_exceptions": False,
}


def fingerprint() -> str:
    """Return all that compiled code depends on besides its source, for use in a cache key."""
    return f"{importlib.metadata.version('wasmtime')} {_SETTINGS}"


def epochs_in(time_ms: int) -> int:
    """Return a deadline that allows at least `time_ms`. The first epoch is already under way."""
    return math.ceil(time_ms / EPOCH_MS) + 1


def config() -> wasmtime.Config:
    made = new_config()
    for name, value in _SETTINGS.items():
        setattr(made, name, value)
    return made


def pooled_config() -> wasmtime.Config:
    """Configure for one call at a time, whose memory is wiped and reused instead of remapped."""
    made = config()
    use_pool(made, instances=MAX_INSTANCES, tables=MAX_TABLES, table_elements=MAX_TABLE_ELEMENTS)
    return made


class EpochTicker:
    """A thread that advances the engines' epochs while any call is inside its `with` block."""

    def __init__(self, *engines: wasmtime.Engine) -> None:
        # A list, since threads can add to one and take from it without a lock.
        self._calls: list[None] = []
        self._called = threading.Event()
        # The thread owns the engines: a weak reference to one still works while it is being freed.
        arguments = weakref.ref(self), engines, self._calls, self._called
        threading.Thread(target=_tick, args=arguments, daemon=True).start()

    def __enter__(self) -> None:
        self._calls.append(None)
        if not self._called.is_set():
            self._called.set()

    def __exit__(self, *exception: object) -> None:
        self._calls.pop()


def _tick(
    ticker: "weakref.ref[EpochTicker]",
    engines: tuple[wasmtime.Engine, ...],
    calls: list[None],
    called: threading.Event,
) -> None:
    due = time.perf_counter()
    while ticker() is not None:
        # Sleep while there are no calls: idle ticking would take 2% of a core.
        if not (calls or called.is_set()):
            if not called.wait(_REST_SECONDS):
                continue
            due = time.perf_counter() + EPOCH_MS / 1000
        called.clear()
        # A sleep overruns on a busy machine, and the time ceiling must not stretch with it.
        while due <= time.perf_counter():
            for engine in engines:
                engine.increment_epoch()
            due += EPOCH_MS / 1000
        time.sleep(EPOCH_MS / 1000)

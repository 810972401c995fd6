"""How wasmtime is set up, and the clock that interrupts its calls."""

import importlib.metadata
import threading
import time
import weakref

import wasmtime
from wasmtime import _ffi as ffi

from leitai_cartridge_host.instance import MAX_INSTANCES, MAX_TABLE_ELEMENTS, MAX_TABLES
from leitai_common.errors import Blame, LeitaiError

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
    """All that compiled code depends on, besides its source."""
    return f"{importlib.metadata.version('wasmtime')} {_SETTINGS}"


def engine(settings: wasmtime.Config) -> wasmtime.Engine:
    made = wasmtime.Engine(settings)
    # The binding does not look, and to use or free a null engine is a segmentation fault.
    if not made.ptr():
        made._consume()
        raise LeitaiError(
            "NO_ADDRESS_SPACE",
            "The sandbox cannot reserve its address space. Lift the limit of `ulimit -v`.",
            Blame.PLATFORM,
        )
    return made


def config() -> wasmtime.Config:
    made = wasmtime.Config()
    for name, value in _SETTINGS.items():
        setattr(made, name, value)
    return made


def pooled_config() -> wasmtime.Config:
    """For one call at a time, whose address space is wiped and reused instead of mapped anew."""
    pool = ffi.wasmtime_pooling_allocation_config_new()
    ffi.wasmtime_pooling_allocation_config_total_memories_set(pool, 1)
    ffi.wasmtime_pooling_allocation_config_total_core_instances_set(pool, MAX_INSTANCES)
    ffi.wasmtime_pooling_allocation_config_total_tables_set(pool, MAX_TABLES)
    ffi.wasmtime_pooling_allocation_config_table_elements_set(pool, MAX_TABLE_ELEMENTS)
    ffi.wasmtime_pooling_allocation_config_total_stacks_set(pool, 0)
    ffi.wasmtime_pooling_allocation_config_total_gc_heaps_set(pool, 0)
    made = config()
    ffi.wasmtime_pooling_allocation_strategy_set(made.ptr(), pool)
    ffi.wasmtime_pooling_allocation_config_delete(pool)
    return made


class Timekeeper:
    """Advances the engines' epochs while any call is within a `with` of it."""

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
    keeper: "weakref.ref[Timekeeper]",
    engines: tuple[wasmtime.Engine, ...],
    calls: list[None],
    called: threading.Event,
) -> None:
    due = time.monotonic()
    while keeper() is not None:
        # Ticking for nobody would take a fiftieth of a core.
        if not (calls or called.is_set()):
            if not called.wait(_REST_SECONDS):
                continue
            due = time.monotonic() + EPOCH_MS / 1000
        called.clear()
        # A sleep overruns on a busy machine, and the time ceiling must not stretch with it.
        while due <= time.monotonic():
            for engine in engines:
                engine.increment_epoch()
            due += EPOCH_MS / 1000
        time.sleep(EPOCH_MS / 1000)

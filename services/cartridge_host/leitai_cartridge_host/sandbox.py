"""Compiles components and calls them under the ceilings, with a code for each failure."""

import importlib.metadata
import math
import threading
import time
import weakref
from pathlib import Path

import msgspec
import wasmtime
from wasmtime import component as wit

from leitai_cartridge_host.ceilings import Ceilings
from leitai_cartridge_host.compile_cache import compile_cached
from leitai_cartridge_host.instance import Invoker
from leitai_cartridge_host.memory_probe import ran_out_of_memory
from leitai_common.errors import Blame, LeitaiError

_EPOCH_MS = 20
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
_check_json = msgspec.json.Decoder(msgspec.Raw).decode


class Sandbox:
    """A wasmtime engine, and the clock that interrupts its calls."""

    def __init__(self, ceilings: Ceilings | None = None, cache: Path | None = None) -> None:
        self.ceilings = ceilings or Ceilings()
        self._cache = cache
        self._engine = wasmtime.Engine(_config())
        threading.Thread(target=_tick, args=[weakref.ref(self._engine)], daemon=True).start()

    def compile(self, wasm: bytes) -> "Component":
        try:
            if self._cache is None:
                compiled = wit.Component(self._engine, wasm)
            else:
                settings = f"{importlib.metadata.version('wasmtime')} {_SETTINGS}"
                compiled = compile_cached(self._engine, wasm, self._cache, settings)
        except wasmtime.WasmtimeError as error:
            raise LeitaiError(
                "NOT_A_COMPONENT",
                f"The engine is not a WebAssembly component that can run here: {_cause(error)}. "
                "Rebuild it as a component, not as a core module.",
                Blame.CARTRIDGE,
            ) from None
        return Component(wasm, Invoker(self._engine, compiled), self.ceilings)


class Component:
    """A compiled engine. Every call gets a fresh instance, so nothing survives one."""

    def __init__(self, wasm: bytes, invoker: Invoker, ceilings: Ceilings) -> None:
        self._wasm = wasm
        self._invoker = invoker
        self._ceilings = ceilings
        # The first epoch is already under way.
        self._epochs = math.ceil(ceilings.time_ms / _EPOCH_MS) + 1

    def call(self, function: str, request: bytes) -> bytes:
        """Give JSON to `function` and return its JSON. Blocks, and releases the GIL."""
        if len(request) > self._ceilings.request_bytes:
            raise LeitaiError(
                "REQUEST_TOO_LARGE",
                f"The request to {function} is {len(request):,} bytes, over the ceiling of "
                f"{self._ceilings.request_bytes:,}. Send less in one call.",
            )
        try:
            request.decode()
        except UnicodeDecodeError as error:
            raise LeitaiError(
                "REQUEST_NOT_TEXT", f"The request to {function} must be UTF-8: {error}."
            ) from None
        try:
            answer = self._invoker.invoke(function, request, self._ceilings, self._epochs)
        except wasmtime.WasmtimeError as trap:
            raise self._explain(trap, function, request) from None
        try:
            _check_json(answer)
        except (msgspec.DecodeError, RecursionError) as error:
            raise LeitaiError(
                "RESPONSE_NOT_JSON",
                f"{function} did not answer with JSON ({error}). Tell the game's author.",
                Blame.CARTRIDGE,
            ) from None
        return answer

    def _explain(self, trap: wasmtime.WasmtimeError, function: str, request: bytes) -> LeitaiError:
        ceilings = self._ceilings
        cause = _cause(trap)
        if cause == "wasm trap: interrupt":
            code, what = "CALL_TIMED_OUT", f"ran for more than {ceilings.time_ms:,} ms"
        elif cause.startswith("resource limit exceeded") or "exceeds table limits" in cause:
            code, what = "TOO_MANY_RESOURCES", f"needs too many memories or tables ({cause})"
        elif ran_out_of_memory(_config(), self._wasm, function, request, ceilings):
            code, what = "OUT_OF_MEMORY", f"needed more than {ceilings.memory_bytes:,} bytes"
        else:
            code, what = "TRAPPED", f"crashed ({cause})"
        return LeitaiError(code, f"{function} {what}. Tell the game's author.", Blame.CARTRIDGE)


def _config() -> wasmtime.Config:
    config = wasmtime.Config()
    for name, value in _SETTINGS.items():
        setattr(config, name, value)
    return config


def _tick(reference: "weakref.ref[wasmtime.Engine]") -> None:
    while (engine := reference()) is not None:
        engine.increment_epoch()
        del engine
        time.sleep(_EPOCH_MS / 1000)


def _cause(error: wasmtime.WasmtimeError) -> str:
    """The innermost cause. The lines above it hold names that the cartridge chose."""
    return str(error).strip().splitlines()[-1].strip().lstrip("0123456789: ")

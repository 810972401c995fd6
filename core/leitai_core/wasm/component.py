"""Compiles a WebAssembly component, and calls it under the ceilings on time, memory and size."""

import contextlib
import copy
import functools
from pathlib import Path
from typing import Self

import msgspec
import wasmtime
from wasmtime import component as wit

from leitai_core.errors import Blame, LeitaiError
from leitai_core.wasm import runtime
from leitai_core.wasm.c_api import new_engine
from leitai_core.wasm.ceilings import Ceilings
from leitai_core.wasm.compile_cache import compile_cached
from leitai_core.wasm.instance import Invoker
from leitai_core.wasm.living import LivingInstance
from leitai_core.wasm.memory_probe import MemoryProbe

# The first epoch of any call is already under way, so this is from 5 to 10 ms.
_BRIEF_EPOCHS = 2
_check_json = msgspec.json.Decoder(msgspec.Raw).decode


class NotBriefError(Exception):
    """A call with `brief=True` trapped or overran its few milliseconds. Retry without `brief`."""


class Compiler:
    """Compiles components, whose calls then run under its `ceilings`."""

    def __init__(
        self, ceilings: Ceilings | None = None, cache: Path | None = None, *, may_fork: bool = False
    ) -> None:
        self.ceilings = ceilings or Ceilings()
        self._cache = cache
        configs = runtime.config(), runtime.pooled_config()
        for config in configs:
            # A forked child would wait for ever on the compiler's threads, which it does not have.
            config.parallel_compilation = not may_fork
        self._engine, self._pooled = map(new_engine, configs)
        self.ticker = runtime.EpochTicker(self._engine, self._pooled)

    def compile(self, wasm: bytes) -> "Component":
        try:
            if self._cache is None:
                compiled = wit.Component(self._engine, wasm)
            else:
                settings = runtime.fingerprint()
                compiled = compile_cached(self._engine, wasm, self._cache, settings, wit.Component)
        except wasmtime.WasmtimeError as error:
            raise LeitaiError(
                "NOT_A_COMPONENT",
                f"The engine is not a WebAssembly component that can run here: {_cause(error)}. "
                "Rebuild it as a component, not as a core module.",
                Blame.CARTRIDGE,
            ) from None
        invoker = brief = Invoker(self._engine, compiled)
        # A component that does not fit the pool only goes a little slower.
        with contextlib.suppress(wasmtime.WasmtimeError):
            brief = Invoker(
                self._pooled, wit.Component.deserialize(self._pooled, compiled.serialize())
            )
        return Component(wasm, invoker, brief, self)


class Component:
    """A compiled engine. Every call gets a fresh instance, so nothing survives one."""

    def __init__(self, wasm: bytes, invoker: Invoker, brief: Invoker, compiler: Compiler) -> None:
        # The compiler owns the epoch ticker, which must outlive every call.
        self._compiler = compiler
        # Compiled at the first trap, and shared with the copies that `under` makes.
        self._memory_probe = functools.cache(lambda: MemoryProbe(wasm))
        self._invoker = invoker
        self._brief = brief
        self.ceilings = compiler.ceilings

    def under(self, ceilings: Ceilings) -> Self:
        other = copy.copy(self)
        other.ceilings = ceilings
        return other

    def living(self) -> LivingInstance:
        """Return an instance that outlives its calls, each of which has the ceiling on time."""

        def in_time(store: wasmtime.Store, request_bytes: int) -> runtime.EpochTicker:
            store.set_epoch_deadline(runtime.epochs_in(self.ceilings.time_ms))
            return self._compiler.ticker

        engine, component = self._invoker.engine, self._invoker.component
        return LivingInstance(engine, component, self.ceilings.memory_bytes, in_time)

    def call(self, function: str, request: bytes, *, brief: bool = False) -> bytes:
        """Give JSON to `function` and return its JSON. Blocks, and releases the GIL."""
        if len(request) > self.ceilings.request_bytes:
            raise LeitaiError(
                "REQUEST_TOO_LARGE",
                f"The request to {function} is {len(request):,} bytes, over the ceiling of "
                f"{self.ceilings.request_bytes:,}. Send less in one call.",
            )
        try:
            request.decode()
        except UnicodeDecodeError as error:
            raise LeitaiError(
                "REQUEST_NOT_TEXT", f"The request to {function} must be UTF-8: {error}."
            ) from None
        epochs = runtime.epochs_in(self.ceilings.time_ms)
        invoker, epochs = (self._brief, _BRIEF_EPOCHS) if brief else (self._invoker, epochs)
        try:
            with self._compiler.ticker:
                answer = invoker.invoke(function, request, self.ceilings, epochs)
        except wasmtime.WasmtimeError as trap:
            if brief:
                # Diagnosing a trap is slow, so leave that to the retry.
                raise NotBriefError from None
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
        ceilings = self.ceilings
        cause = _cause(trap)
        if cause == "wasm trap: interrupt":
            code, what = "CALL_TIMED_OUT", f"ran for more than {ceilings.time_ms:,} ms"
        elif cause.startswith("resource limit exceeded") or "exceeds table limits" in cause:
            code, what = "TOO_MANY_RESOURCES", f"needs too many memories or tables ({cause})"
        elif self._memory_probe().runs_out(function, request, ceilings):
            code, what = "OUT_OF_MEMORY", f"needed more than {ceilings.memory_bytes:,} bytes"
        else:
            code, what = "TRAPPED", f"crashed ({cause})"
        return LeitaiError(code, f"{function} {what}. Tell the game's author.", Blame.CARTRIDGE)


def _cause(error: wasmtime.WasmtimeError) -> str:
    """Return the innermost cause. The other lines hold names that the cartridge chose."""
    return str(error).strip().splitlines()[-1].strip().lstrip("0123456789: ")

"""An instance of an engine that lives from call to call, for simulation. It referees nothing."""

import threading
from collections.abc import Callable, Sized
from contextlib import AbstractContextManager
from functools import lru_cache, partial
from pathlib import Path
from typing import TypeVar

import wasmtime
from wasmtime import component as wit

from leitai_core.errors import Blame, LeitaiError
from leitai_core.wasm import runtime
from leitai_core.wasm.c_api import call_function, new_engine, quick_function
from leitai_core.wasm.compile_cache import read_code
from leitai_core.wasm.instance import INTERFACE, check_interface, limit_store

STATES = "leitai:simulation/states@1.0.0"
"""The optional interface that keeps states inside the instance."""
_SIGNATURES = {"load": "us", "save": "u", "step": "uus", "observe": "uu", "finish": "u"}
"""The parameters of each of its functions: `u` is a u32, and `s` a string."""
_TYPES = {"u": wit.U32, "s": wit.String}
_T = TypeVar("_T")
_MAX_ANSWER_BYTES = 64 << 20

Guard = Callable[[wasmtime.Store, int], AbstractContextManager[object]]
"""Is entered for each call, with its size in bytes, to limit its time or to count its fuel."""


class LivingInstance:
    """Calls run one at a time. Once one has raised the error `TRAPPED`, so will every other."""

    def __init__(
        self,
        engine: wasmtime.Engine,
        component: wit.Component,
        memory_bytes: int,
        guard: Guard | None = None,
    ) -> None:
        check_interface(engine, component)
        self._component, self._store = component, wasmtime.Store(engine)
        self._guard, self._memory_bytes, self._lock = guard, memory_bytes, threading.Lock()
        limit_store(self._store, memory_bytes)
        # No thread advances the epoch in a bot's process, so there this deadline never comes.
        self._store.set_epoch_deadline(1)
        instantiate = partial(wit.Linker(engine).instantiate, self._store, component)
        self._instance = self._guarded(instantiate)()
        invoke = partial(call_function, self._export(INTERFACE, "invoke"), self._store)
        self.invoke: Callable[[str, bytes], bytes] = self._guarded(
            partial(invoke, max_bytes=_MAX_ANSWER_BYTES)
        )
        self.states = {
            name: self._guarded(quick_function(self._export(STATES, name), self._store, kinds))
            for name, kinds in (_SIGNATURES if _has_states(engine, component) else {}).items()
        }
        """The functions of `STATES` by name, or nothing. Their errors raise `CartridgeError`."""

    def close(self) -> None:
        """Free its memory. Nothing of it may be called again."""
        self._store.close()

    def _export(self, interface: str, name: str) -> wit.Func:
        index = self._component.get_export_index(name, self._component.get_export_index(interface))
        function = index and self._instance.get_func(self._store, index)
        assert function
        return function

    def _guarded(self, function: Callable[..., _T]) -> Callable[..., _T]:
        lock, guard, store = self._lock, self._guard, self._store
        memory_mib = self._memory_bytes >> 20

        def call(*arguments: object) -> _T:
            try:
                with lock:
                    if guard is None:
                        return function(*arguments)
                    with guard(store, sum(len(it) for it in arguments if isinstance(it, Sized))):
                        return function(*arguments)
            except wasmtime.WasmtimeError:
                message = (
                    f"The forward model crashed, or its states took over {memory_mib:,} MiB, and "
                    "they are all lost. Keep fewer of them, or else tell the game's author."
                )
                raise LeitaiError("TRAPPED", message, Blame.CARTRIDGE) from None

        return call


def load_living(wasm: Path, code: Path | None, memory_bytes: int) -> LivingInstance:
    """Instantiate the engine in the file `wasm`, from its compiled `code` if that fits."""
    return LivingInstance(*_compiled(wasm.read_bytes(), code), memory_bytes)


@lru_cache(maxsize=4)
def _compiled(wasm: bytes, code: Path | None) -> tuple[wasmtime.Engine, wit.Component]:
    """Compile once: a learning environment starts its built-in bots anew for each episode."""
    config = runtime.config()
    # A bot may have one core, and may fork.
    config.parallel_compilation = False
    engine = new_engine(config)
    return engine, (code and read_code(engine, code, wit.Component)) or wit.Component(engine, wasm)


def _has_states(engine: wasmtime.Engine, component: wit.Component) -> bool:
    """Check the signatures: results are read from raw memory, so no other may be called."""
    if not (exported := component.type.exports(engine).get(STATES)):
        return False
    kind = exported.ty
    functions = kind.exports(engine) if isinstance(kind, wit.ComponentInstanceType) else {}
    for name, kinds in _SIGNATURES.items():
        match functions[name].ty if name in functions else None:
            case wit.FuncType(
                params=params, result=wit.ResultType(ok=wit.String(), err=wit.String())
            ) if [type(it) for _, it in params] == [_TYPES[kind] for kind in kinds]:
                continue
        message = f"The component does not export `{name}` as {STATES} declares it. Rebuild it."
        raise LeitaiError("BAD_INTERFACE", message, Blame.CARTRIDGE)
    return True

"""One call of a component's `invoke`, in an instance that lives for that call alone.

The call goes through wasmtime's C interface. The binding's own `Func.__call__` would decode
both strings, copy the answer before its size is known, and leak a little on every call.
"""

import ctypes
import re

import wasmtime
from wasmtime import _ffi as ffi
from wasmtime import component as wit

from leitai_cartridge_host.ceilings import Ceilings
from leitai_common.errors import Blame, CartridgeError, LeitaiError

INTERFACE = "orion:plugin/functions@1.0.0"

# wasmtime limits each memory and table, not their sum, so their numbers are limited too.
_MAX_MEMORIES = 1
MAX_TABLES = 8
MAX_TABLE_ELEMENTS = 100_000
MAX_INSTANCES = 64

_ERROR_CODE = re.compile(r"[A-Z][A-Z0-9_]{0,63}")
_MAX_MESSAGE_BYTES = 2000
_Arguments = ffi.wasmtime_component_val_t * 2


class Invoker:
    """Calls a compiled component. Safe to use from many threads at once."""

    def __init__(self, engine: wasmtime.Engine, component: wit.Component) -> None:
        _check_interface(engine, component)
        self._engine = engine
        self._component = component
        self._linker = wit.Linker(engine)
        invoke = component.get_export_index("invoke", component.get_export_index(INTERFACE))
        assert invoke is not None
        self._invoke = invoke

    def invoke(self, function: str, request: bytes, ceilings: Ceilings, epochs: int) -> bytes:
        """Answer `request`. A trap, or running for `epochs`, raises `WasmtimeError`."""
        with wasmtime.Store(self._engine) as store:
            store.set_limits(
                ceilings.memory_bytes, MAX_TABLE_ELEMENTS, MAX_INSTANCES, MAX_TABLES, _MAX_MEMORIES
            )
            store.set_epoch_deadline(epochs)
            invoke = self._linker.instantiate(store, self._component).get_func(store, self._invoke)
            assert invoke is not None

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
            return _answer(returned.of.result, ceilings.response_bytes)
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


def _check_interface(engine: wasmtime.Engine, component: wit.Component) -> None:
    if imports := component.type.imports(engine):
        raise LeitaiError(
            "IMPORTS_REFUSED",
            f"The component imports {', '.join(imports)}. A cartridge may import nothing: "
            "build it without WASI.",
            Blame.CARTRIDGE,
        )
    exported = component.type.exports(engine).get(INTERFACE)
    functions = exported.ty if exported else None
    invoke = (
        functions.exports(engine).get("invoke")
        if isinstance(functions, wit.ComponentInstanceType)
        else None
    )
    if invoke is None or not _is_invoke(invoke.ty):
        raise LeitaiError(
            "BAD_INTERFACE",
            f"The component does not export `invoke` as {INTERFACE} declares it. "
            "Build it against that interface.",
            Blame.CARTRIDGE,
        )


def _is_invoke(item: wit.ComponentItem) -> bool:
    """`_answer` reads raw memory by this very shape, so nothing else may be called."""
    match item:
        case wit.FuncType(
            params=[(_, wit.String()), (_, wit.String())],
            result=wit.ResultType(
                ok=wit.String(),
                err=wit.RecordType(
                    fields=[
                        ("code", wit.String()),
                        ("class", wit.EnumType(names=["caller-input", "internal"])),
                        ("message", wit.String()),
                    ]
                ),
            ),
        ):
            return True
    return False

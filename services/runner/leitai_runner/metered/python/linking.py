"""Links CPython's shared libraries into a program for the metered machine.

Two modules are generated. `base` comes first, and has the memory, the table, and stubs for what the
libraries cannot import directly. `main` comes last, fills the table, and starts Python.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import wasmtime

from leitai_runner.metered.machine.libc import ERRNO_ADDRESS, LIBC, RESERVED_BYTES
from leitai_runner.metered.python.shared_library import Import, SharedLibrary, Signature, Source

_PAGE_BYTES = 64 << 10
_STACK_BYTES = 4 << 20
_EMPTY_LIST = "(i64.store (local.get 0) (i64.const 0))"
_ZEROS = """
    (i64.store32 offset=4 (local.get 1) (local.get 0))
    (i32.store (local.get 1) (call_indirect (param i32 i32) (result i32)
      (i32.const 1) (i32.wrap_i64 (local.get 0)) (i32.const {calloc})))"""
_STUBS = {
    "get-directories": _EMPTY_LIST,
    "get-environment": _EMPTY_LIST,
    "get-random-bytes": _ZEROS,
}
"""Code for the calls of WASI preview 2 that the C library makes by itself. Any other traps."""
_INITIALISERS = ("__wasm_apply_data_relocs", "_initialize")


@dataclass(frozen=True)
class Linked:
    modules: dict[str, bytes]
    memory: bytes


def link(libraries: Mapping[str, SharedLibrary], variables: Sequence[str], code: str) -> Linked:
    """Link a Python that has these environment `variables`, and runs `code` at each start."""
    linker = _Linker(libraries)
    sources = {
        name: [linker.resolve(name, it) for it in libraries[name].imports] for name in libraries
    }
    main = linker.main(variables, code)
    # Each export takes time at every start, so those that nothing imports are left out.
    rewritten = {name: libraries[name].rewritten(sources[name], linker.used) for name in libraries}
    return Linked({"base": linker.base(), **rewritten, "main": main}, linker.memory())


class _Linker:
    def __init__(self, libraries: Mapping[str, SharedLibrary]) -> None:
        self._libraries = libraries
        self._memory = bytearray(RESERVED_BYTES + _STACK_BYTES)
        self._addresses = {"__stack_low": RESERVED_BYTES, "__stack_high": len(self._memory)}
        self._definitions: dict[str, str] = {}
        """The text of each of `base`'s exports, by name."""
        self._homes = {
            function: name
            for name, library in reversed(list(libraries.items()))
            for function in library.exported_functions
        }
        self.used: set[str] = set()
        """The libraries' functions that another module imports."""
        self._bases: dict[str, dict[str, int]] = {}
        self._first_slot = 1
        for name, library in libraries.items():
            start = self._place(library.data)
            self._addresses |= {key: start + at for key, at in library.exported_data.items()}
            self._bases[name] = {"__memory_base": start, "__table_base": self._first_slot}
            self._first_slot += library.table_slots
        self._addresses["errno"] = ERRNO_ADDRESS
        self._slots: dict[str, int] = {}
        """The functions that `main` puts in the table, after the libraries' own."""

    def resolve(self, importer: str, wanted: Import) -> Source:
        name, order = wanted.name, list(self._libraries)
        if wanted.module == "GOT.mem":
            # A weak symbol that nothing defines is null. So the heap starts empty, and then grows.
            return self._addresses.get(name, 0)
        if wanted.module == "GOT.func":
            return self._slot(name)
        if wanted.signature is None:
            return self._bases[importer].get(name, ("base", name))
        if wanted.module == "env" and name in LIBC.functions:
            return LIBC.module, name
        home = self._homes.get(name) if wanted.module == "env" else None
        if home and order.index(home) < order.index(importer):
            self.used.add(name)
            return home, name
        body = _STUBS.get(name, "unreachable").format(calloc=self._slot("calloc"))
        if home:
            body = self._call_through_table(name, wanted.signature)
        return self._define(f"{wanted.module}.{name}", f"func {wanted.signature} {body}")

    def base(self) -> bytes:
        stack, slots = self._addresses["__stack_high"], self._first_slot + len(self._slots)
        self._define("memory", "memory 1")
        self._define("__indirect_function_table", f"table {slots} funcref")
        self._define("__stack_pointer", f"global (mut i32) (i32.const {stack})")
        return _module(*self._definitions.values())

    def main(self, variables: Sequence[str], code: str) -> bytes:
        imports: dict[str, str] = {}

        def function(name: str, library: str | None = None) -> str:
            library = library or self._homes[name]
            signature = self._libraries[library].exported_functions[name]
            self.used.add(name)
            key = f"${library}.{name}"
            imports[key] = f'(import "{library}" "{name}" (func {key} {signature}))'
            return key

        def call_with_text(name: str, text: str) -> str:
            address = self._place(text.encode() + b"\0")
            return f"(call {function(name)} (i32.const {address}))"

        initialisers = [
            f"(call {function(each, name)})"
            for each in _INITIALISERS
            for name, library in self._libraries.items()
            if each in library.exported_functions
        ]
        start = f"""
            (func (export "_start")
              (if (i32.eqz (call {function("Py_IsInitialized")})) (then
                {" ".join(initialisers)}
                {" ".join(f"(drop {call_with_text('putenv', each)})" for each in variables)}
                (call {function("Py_InitializeEx")} (i32.const 0))))
              (if {call_with_text("PyRun_SimpleString", code)} (then unreachable)))"""
        slots = f"(elem (i32.const {self._first_slot}) {' '.join(map(function, self._slots))})"
        table = '(import "base" "__indirect_function_table" (table 0 funcref))'
        return _module(table, *imports.values(), slots, start)

    def memory(self) -> bytes:
        return bytes(self._memory) + bytes(-len(self._memory) % _PAGE_BYTES)

    def _place(self, data: bytes) -> int:
        """Add data to the memory, and return its address."""
        self._memory += bytes(-len(self._memory) % 64)
        self._memory += data
        return len(self._memory) - len(data)

    def _slot(self, function: str) -> int:
        if function not in self._homes:
            return 0
        return self._slots.setdefault(function, self._first_slot + len(self._slots))

    def _call_through_table(self, function: str, signature: Signature) -> str:
        """Return code that calls a function whose library has yet to be instantiated."""
        arguments = " ".join(f"(local.get {n})" for n in range(len(signature.parameters)))
        return f"(call_indirect {signature} {arguments} (i32.const {self._slot(function)}))"

    def _define(self, name: str, text: str) -> tuple[str, str]:
        kind, _, rest = text.partition(" ")
        self._definitions[name] = f'({kind} (export "{name}") {rest})'
        return "base", name


def _module(*fields: str) -> bytes:
    return bytes(wasmtime.wat2wasm(f"(module {' '.join(fields)})"))

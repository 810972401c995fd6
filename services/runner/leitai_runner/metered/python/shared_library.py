"""Reads what a linker needs from a WebAssembly shared library, and rewrites its imports.

It follows WebAssembly's conventions for dynamic linking, and is only for trusted libraries.
"""

import io
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

_HEADER_BYTES = 8
_CUSTOM, _TYPE, _IMPORT, _FUNCTION = range(4)
_GLOBAL, _EXPORT, _START, _ELEMENT, _DATA = 6, 7, 8, 9, 11
_CONSTANT_I32 = b"\x7f\0"
_END, _GLOBAL_GET, _I32_CONST = 0x0B, 0x23, 0x41
_FUNCTION_KIND, _TABLE_KIND, _MEMORY_KIND, _GLOBAL_KIND = range(4)
_VALUE_TYPES = {0x7F: "i32", 0x7E: "i64", 0x7D: "f32", 0x7C: "f64"}

Source = tuple[str, str] | int
"""The module and name to import from, or else a constant, which compiles to faster code."""


@dataclass(frozen=True)
class Signature:
    parameters: list[str]
    results: list[str]

    def __str__(self) -> str:
        return f"(param {' '.join(self.parameters)}) (result {' '.join(self.results)})"


@dataclass(frozen=True)
class Import:
    module: str
    name: str
    description: bytes
    """Its kind and type, as they are encoded."""
    signature: Signature | None
    """Set for a function."""


class SharedLibrary:
    def __init__(self, binary: bytes) -> None:
        self._header, reader = binary[:_HEADER_BYTES], _Reader(binary[_HEADER_BYTES:])
        self._sections: dict[int, bytes] = {}
        while kind := reader.read(1):
            self._sections.setdefault(kind[0], reader.sized())
        # The first custom section is dylink.0, whose first part says how much room to set aside.
        dylink = self._section(_CUSTOM)
        dylink.sized(), dylink.number(), dylink.number()
        self._memory_bytes, _, self.table_slots = (dylink.number() for _ in range(3))

    @cached_property
    def imports(self) -> list[Import]:
        found = []
        for reader in self._section(_IMPORT).items():
            module, name, signature = reader.sized().decode(), reader.sized().decode(), None
            start, kind = reader.tell(), reader.number()
            if kind == _FUNCTION_KIND:
                signature = self._signatures[reader.number()]
            elif kind == _GLOBAL_KIND:
                reader.read(2)
            else:
                reader.read(kind == _TABLE_KIND)
                for _ in range(1 + reader.number()):
                    reader.number()
            found.append(Import(module, name, reader.getvalue()[start : reader.tell()], signature))
        return found

    @cached_property
    def exported_functions(self) -> dict[str, Signature]:
        signatures = [each.signature for each in self.imports if each.signature]
        signatures += [self._signatures[it.number()] for it in self._section(_FUNCTION).items()]
        return {name: signatures[index] for name, index in self._exports(_FUNCTION_KIND)}

    @cached_property
    def exported_data(self) -> dict[str, int]:
        """Each variable's offset in the library's part of the memory."""
        first = len(self._imported_globals)
        return {name: self._globals[at - first][1] for name, at in self._exports(_GLOBAL_KIND)}

    @property
    def data(self) -> bytes:
        """What its part of the memory holds at the start."""
        data = bytearray(self._memory_bytes)
        for reader in self._section(_DATA).items():
            _mode, (_, offset), segment = reader.number(), reader.address(), reader.sized()
            data[offset : offset + len(segment)] = segment
        return bytes(data)

    def rewritten(self, sources: Sequence[Source], exported: Container[str]) -> bytes:
        """Return the library with a source for each of its imports, and only these exports.

        Its data is left out, as is the start function that zeroes the rest of its variables.
        Either would overwrite a snapshot.
        """
        imports, constants = [], dict[int, int]()
        for each, source in zip(self.imports, sources, strict=True):
            if isinstance(source, int):
                constants[self._imported_globals.index(each)] = source
            else:
                imports.append(b"".join(_sized(it.encode()) for it in source) + each.description)
        # Defined globals are numbered after imported ones, so none may have come before an import.
        assert min(constants) + len(constants) == len(self._imported_globals)
        values = [*constants.values(), *(constants.get(it, 0) + add for it, add in self._globals)]
        elements = self._section(_ELEMENT)
        header, (base, offset) = elements.read(2), elements.address()
        exports = [
            _sized(name.encode()) + bytes([_FUNCTION_KIND]) + _number(index)
            for name, index in self._exports(_FUNCTION_KIND)
            if name in exported
        ]
        sections = self._sections | {
            _IMPORT: _vector(imports),
            _GLOBAL: _vector([_CONSTANT_I32 + _constant(value) for value in values]),
            _EXPORT: _vector(exports),
            _ELEMENT: header + _constant(constants[base] + offset) + elements.read(),
        }
        return self._header + b"".join(
            bytes([kind]) + _sized(content)
            for kind, content in sorted(sections.items())
            if kind not in (_CUSTOM, _START, _DATA)
        )

    @cached_property
    def _imported_globals(self) -> list[Import]:
        return [each for each in self.imports if each.description[0] == _GLOBAL_KIND]

    @cached_property
    def _globals(self) -> list[tuple[int, int]]:
        """The address that each defined global holds, after its type. None of them changes."""
        return [reader.address() for reader in self._section(_GLOBAL).items() if reader.read(2)]

    @cached_property
    def _signatures(self) -> list[Signature]:
        found = []
        for reader in self._section(_TYPE).items():
            reader.read(1)
            found.append(Signature(*([_VALUE_TYPES[it] for it in reader.sized()] for _ in "pr")))
        return found

    def _exports(self, wanted_kind: int) -> Iterator[tuple[str, int]]:
        for reader in self._section(_EXPORT).items():
            name, kind, index = reader.sized().decode(), reader.number(), reader.number()
            if kind == wanted_kind:
                yield name, index

    def _section(self, kind: int) -> "_Reader":
        return _Reader(self._sections.get(kind, b"\0"))


class _Reader(io.BytesIO):
    def number(self) -> int:
        """Read an unsigned LEB128 number."""
        [byte] = self.read(1)
        return byte if byte < 0x80 else byte & 0x7F | self.number() << 7

    def address(self) -> tuple[int, int]:
        """Read a constant expression. Return the global that it adds, or -1, and the offset."""
        operands = {_GLOBAL_GET: -1, _I32_CONST: 0}
        while (opcode := self.number()) != _END:
            if opcode in operands:
                operands[opcode] = self.number()
        return operands[_GLOBAL_GET], operands[_I32_CONST]

    def sized(self) -> bytes:
        return self.read(self.number())

    def items(self) -> Iterator["_Reader"]:
        """Read a vector's length, and yield this reader for each item to be read from."""
        return (self for _ in range(self.number()))


def _number(value: int) -> bytes:
    return bytes([value]) if value < 0x80 else bytes([value & 0x7F | 0x80]) + _number(value >> 7)


def _constant(value: int) -> bytes:
    """Encode `i32.const`. Its operand is signed, so it is padded to keep the sign bit clear."""
    padded = [value >> shift & 0x7F | 0x80 for shift in range(0, 28, 7)]
    return bytes([_I32_CONST, *padded, value >> 28, _END])


def _sized(data: bytes) -> bytes:
    return _number(len(data)) + data


def _vector(items: Sequence[bytes]) -> bytes:
    return _number(len(items)) + b"".join(items)

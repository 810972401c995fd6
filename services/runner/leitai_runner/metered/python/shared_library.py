"""Reads what a linker needs from a WebAssembly shared library, and rewrites its imports.

It follows WebAssembly's conventions for dynamic linking, and is only for trusted libraries.
"""

import io
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

_HEADER_BYTES = 8
_CUSTOM, _TYPE, _IMPORT, _FUNCTION, _GLOBAL, _EXPORT, _START, _DATA = 0, 1, 2, 3, 6, 7, 8, 11
_END, _GLOBAL_GET, _I32_CONST = 0x0B, 0x23, 0x41
_FUNCTION_KIND, _TABLE_KIND, _MEMORY_KIND, _GLOBAL_KIND = range(4)
_VALUE_TYPES = {0x7F: "i32", 0x7E: "i64", 0x7D: "f32", 0x7C: "f64"}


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
        values = [0 for each in self.imports if each.description[0] == _GLOBAL_KIND]
        for reader in self._section(_GLOBAL).items():
            reader.read(2)  # Its type, and whether it may change.
            values.append(reader.offset())
        return {name: values[index] for name, index in self._exports(_GLOBAL_KIND)}

    @property
    def data(self) -> bytes:
        """What its part of the memory holds at the start."""
        data = bytearray(self._memory_bytes)
        for reader in self._section(_DATA).items():
            _mode, offset, segment = reader.number(), reader.offset(), reader.sized()
            data[offset : offset + len(segment)] = segment
        return bytes(data)

    def rewritten(self, sources: Sequence[tuple[str, str]], exported: Container[str]) -> bytes:
        """Return the library with a new module and name for each import, and only these exports.

        Its data is left out, as is the start function that zeroes the rest of its variables.
        Either would overwrite a snapshot.
        """
        imports = [
            _sized(module.encode()) + _sized(name.encode()) + each.description
            for (module, name), each in zip(sources, self.imports, strict=True)
        ]
        exports = [
            _sized(name.encode()) + bytes([_FUNCTION_KIND]) + _number(index)
            for name, index in self._exports(_FUNCTION_KIND)
            if name in exported
        ]
        sections = self._sections | {_IMPORT: _vector(imports), _EXPORT: _vector(exports)}
        return self._header + b"".join(
            bytes([kind]) + _sized(content)
            for kind, content in sections.items()
            if kind not in (_CUSTOM, _START, _DATA)
        )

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

    def offset(self) -> int:
        """Read a constant expression, which may add a base address, and return what it adds."""
        offset = 0
        while (opcode := self.number()) != _END:
            if opcode == _I32_CONST:
                offset = self.number()
            elif opcode == _GLOBAL_GET:
                self.number()
        return offset

    def sized(self) -> bytes:
        return self.read(self.number())

    def items(self) -> Iterator["_Reader"]:
        """Read a vector's length, and yield this reader for each item to be read from."""
        return (self for _ in range(self.number()))


def _number(value: int) -> bytes:
    return bytes([value]) if value < 0x80 else bytes([value & 0x7F | 0x80]) + _number(value >> 7)


def _sized(data: bytes) -> bytes:
    return _number(len(data)) + data


def _vector(items: Sequence[bytes]) -> bytes:
    return _number(len(items)) + b"".join(items)

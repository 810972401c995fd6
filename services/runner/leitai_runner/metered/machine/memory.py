"""A bot's linear memory: capped, guarded by unmapped pages, and filled from a snapshot."""

import ctypes
import mmap
import os
from collections.abc import Callable

RESERVATION_BYTES = 4 << 30
GUARD_BYTES = 32 << 20
"""Compiled code checks no address. It counts on a fault anywhere in these two past the size."""
_MAX_REFUSALS = 100
"""A refusal costs the host far more than its one unit of fuel, so they are limited."""
_MAP_FIXED = 0x10
_READ_WRITE = mmap.PROT_READ | mmap.PROT_WRITE

_libc = ctypes.CDLL(None, use_errno=True)
_libc.mmap.restype = ctypes.c_ssize_t
_libc.mmap.argtypes = [ctypes.c_size_t, ctypes.c_size_t, *[ctypes.c_int] * 3, ctypes.c_int64]
_libc.mprotect.argtypes = [ctypes.c_size_t, ctypes.c_size_t, ctypes.c_int]
_libc.munmap.argtypes = [ctypes.c_size_t, ctypes.c_size_t]


class Memory:
    """wasmtime's own memories refuse to grow in silence, and this one remembers that it did."""

    capacity = RESERVATION_BYTES

    def __init__(self, limit: int, snapshot: int | None, on_too_many: Callable[[], None]) -> None:
        """`snapshot` is a file's descriptor. Its pages are copied only when they are written."""
        self.refusals = 0
        self.size = 0 if snapshot is None else os.lseek(snapshot, 0, os.SEEK_END)
        self.limit = limit
        self._on_too_many = on_too_many
        flags = mmap.MAP_PRIVATE | mmap.MAP_ANONYMOUS
        self.address = _checked(_libc.mmap(0, RESERVATION_BYTES + GUARD_BYTES, 0, flags, -1, 0))
        if snapshot is not None:
            flags = mmap.MAP_PRIVATE | _MAP_FIXED
            _checked(_libc.mmap(self.address, self.size, _READ_WRITE, flags, snapshot, 0))
        whole = (ctypes.c_char * RESERVATION_BYTES).from_address(self.address)
        self._whole = memoryview(whole).cast("B")

    def close(self) -> None:
        self.size = 0
        _libc.munmap(self.address, RESERVATION_BYTES + GUARD_BYTES)

    def grow(self, size: int) -> bool:
        # A snapshot starts larger than its module asks for.
        size = max(size, self.size)
        if size > self.limit or _libc.mprotect(self.address, size, _READ_WRITE):
            self.refusals += 1
            if self.refusals == _MAX_REFUSALS:
                self._on_too_many()
            return False
        self.size = size
        return True

    def at(self, pointer: int, length: int) -> memoryview:
        """Return some of the memory. Raises `IndexError` if it is out of bounds."""
        if pointer + length > self.size:
            raise IndexError("it gave the host a pointer that is out of bounds")
        return self._whole[pointer : pointer + length]

    def write(self, pointer: int, data: bytes | memoryview) -> None:
        self.at(pointer, len(data))[:] = data


def _checked(result: int) -> int:
    if result == -1:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result

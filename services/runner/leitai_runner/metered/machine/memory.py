"""A bot's linear memory: capped, guarded by unmapped pages, and filled from a snapshot."""

import ctypes
import os
from collections.abc import Callable

from leitai_core.system import pages

RESERVATION_BYTES = 4 << 30
GUARD_BYTES = 32 << 20
"""Compiled code checks no address. It counts on a fault anywhere in these two past the size."""
_MAX_REFUSALS = 100
"""A refusal costs the host far more than its one unit of fuel, so they are limited."""


class Memory:
    """wasmtime's own memories refuse to grow in silence, and this one remembers that it did."""

    capacity = RESERVATION_BYTES

    def __init__(self, limit: int, snapshot: int | None, on_too_many: Callable[[], None]) -> None:
        """`snapshot` is a file's descriptor."""
        self.refusals = 0
        self.size = 0 if snapshot is None else os.lseek(snapshot, 0, os.SEEK_END)
        self.limit = limit
        self._on_too_many = on_too_many
        self.address = pages.reserve(RESERVATION_BYTES + GUARD_BYTES)
        if snapshot is not None:
            pages.load(self.address, self.size, snapshot)
        whole = (ctypes.c_char * RESERVATION_BYTES).from_address(self.address)
        self._whole = memoryview(whole).cast("B")

    def close(self) -> None:
        self.size = 0
        pages.release(self.address, RESERVATION_BYTES + GUARD_BYTES)

    def grow(self, size: int) -> bool:
        # A snapshot starts larger than its module asks for.
        size = max(size, self.size)
        if size > self.limit or not pages.commit(self.address, size):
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

"""Reserves address space, and makes the start of it usable as memory."""

import ctypes
import os
import sys

if sys.platform == "win32":
    _COMMIT, _RESERVE, _RELEASE = 0x1000, 0x2000, 0x8000
    _NO_ACCESS, _READ_WRITE = 0x1, 0x4

    _kernel = ctypes.WinDLL("kernel32", use_last_error=True)
    _kernel.VirtualAlloc.restype = ctypes.c_size_t
    _kernel.VirtualAlloc.argtypes = [*[ctypes.c_size_t] * 2, *[ctypes.c_uint32] * 2]
    _kernel.VirtualFree.argtypes = [ctypes.c_size_t, ctypes.c_size_t, ctypes.c_uint32]

    def reserve(size: int) -> int:
        """Return the address of that many bytes, none of which can be read or written yet."""
        if not (address := _kernel.VirtualAlloc(0, size, _RESERVE, _NO_ACCESS)):
            raise ctypes.WinError(ctypes.get_last_error())
        return int(address)

    def commit(address: int, size: int) -> bool:
        """Make reserved bytes usable, or say that there is no room. New ones are zero."""
        return not size or bool(_kernel.VirtualAlloc(address, size, _COMMIT, _READ_WRITE))

    def load(address: int, size: int, descriptor: int) -> None:
        """Make reserved bytes a private copy of a file of that size."""
        if not commit(address, size):
            raise ctypes.WinError(ctypes.get_last_error())
        with open(descriptor, "rb", closefd=False) as file:
            file.seek(0)
            file.readinto((ctypes.c_char * size).from_address(address))

    def release(address: int, size: int) -> None:
        _kernel.VirtualFree(address, 0, _RELEASE)

else:
    import mmap

    _MAP_FIXED = 0x10
    _READ_WRITE = mmap.PROT_READ | mmap.PROT_WRITE

    _libc = ctypes.CDLL(None, use_errno=True)
    _libc.mmap.restype = ctypes.c_ssize_t
    _libc.mmap.argtypes = [ctypes.c_size_t, ctypes.c_size_t, *[ctypes.c_int] * 3, ctypes.c_int64]
    _libc.mprotect.argtypes = [ctypes.c_size_t, ctypes.c_size_t, ctypes.c_int]
    _libc.munmap.argtypes = [ctypes.c_size_t, ctypes.c_size_t]

    def reserve(size: int) -> int:
        return _checked(_libc.mmap(0, size, 0, mmap.MAP_PRIVATE | mmap.MAP_ANONYMOUS, -1, 0))

    def commit(address: int, size: int) -> bool:
        return not _libc.mprotect(address, size, _READ_WRITE)

    def load(address: int, size: int, descriptor: int) -> None:
        # Its pages are copied only when they are written.
        flags = mmap.MAP_PRIVATE | _MAP_FIXED
        _checked(_libc.mmap(address, size, _READ_WRITE, flags, descriptor, 0))

    def release(address: int, size: int) -> None:
        _libc.munmap(address, size)

    def _checked(result: int) -> int:
        if result == -1:
            raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
        return result

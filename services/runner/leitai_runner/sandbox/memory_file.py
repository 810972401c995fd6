"""Creates a file in memory, to pass data to another process or to a C library."""

import ctypes
import os

_MFD_CLOEXEC = 1


def memory_file(data: bytes = b"") -> int:
    """Return a descriptor of a new file that holds `data`, positioned at its start."""
    # Python has this call only if it was built against a recent C library, and conda's is not.
    file: int = ctypes.CDLL(None, use_errno=True).memfd_create(b"leitai", _MFD_CLOEXEC)
    if file < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    os.pwrite(file, data, 0)
    return file

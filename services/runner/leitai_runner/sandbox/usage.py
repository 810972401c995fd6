"""Measures the memory and threads of a confined bot, from the /proc of its PID namespace.

A field that the kernel does not report is an error, so that no bot is ever measured as empty.
"""

import contextlib
import os
import re
from collections.abc import Iterator
from typing import NamedTuple, Protocol

_BYTES_PER_FILE = 1 << 10
_BYTES_PER_SOCKET = 256 << 10
"""The most that a socket's buffer can hold."""
_FIELD = re.compile(
    rb"^(RssAnon|Pss_Anon|VmSwap|VmPTE|Threads|AnonPages|Shmem|sockets):\s+(?:used )?(\d+)",
    re.MULTILINE,
)


class Usage(NamedTuple):
    memory_bytes: int
    threads: int


class Meter(Protocol):
    def read(self, limit: int) -> Usage:
        """Measure every process but the first. Below `limit` bytes, it may overestimate."""


class LinuxMeter:
    """Adds up each process's own memory, the files in `folders`, and optionally the sockets."""

    def __init__(self, proc: int, folders: list[int], *, counts_sockets: bool) -> None:
        self._counts_sockets = counts_sockets
        self._proc = proc
        self._folders = folders

    def read(self, limit: int) -> Usage:
        usage, largest = self._add_up(exactly=False)
        # Apportioning shared pages is slow, and cannot excuse a process that is too large alone.
        if largest <= limit < usage.memory_bytes:
            usage, _ = self._add_up(exactly=True)
        return usage

    def _add_up(self, *, exactly: bool) -> tuple[Usage, int]:
        used = threads = largest = 0
        for process in _processes(self._proc):
            # The process may have exited since it was listed.
            with contextlib.suppress(OSError):
                fields = self._process(process, exactly)
                threads += fields[b"Threads"]
                # Only a process that has exited has none.
                if b"RssAnon" in fields:
                    own = fields.get(b"Pss_Anon", fields[b"RssAnon"])
                    used += (own + fields[b"VmSwap"] + fields[b"VmPTE"]) << 10
                    largest = max(largest, own << 10)
        for folder in map(os.fstatvfs, self._folders):
            used += (folder.f_blocks - folder.f_bfree) * folder.f_frsize
            used += (folder.f_files - folder.f_ffree) * _BYTES_PER_FILE
        if self._counts_sockets:
            # The first process may have exited too.
            with contextlib.suppress(FileNotFoundError, ProcessLookupError):
                used += _fields(self._proc, "1/net/sockstat")[b"sockets"] * _BYTES_PER_SOCKET
        return Usage(used, threads), largest

    def _process(self, path: str, exactly: bool) -> dict[bytes, int]:
        fields = _fields(self._proc, f"{path}/status")
        if b"RssAnon" not in fields:
            # Once its first thread has exited, only the others show its memory.
            for thread in os.listdir(f"/proc/self/fd/{self._proc}/{path}/task"):  # noqa: PTH208
                with contextlib.suppress(OSError):
                    if b"RssAnon" in (
                        fields := _fields(self._proc, f"{path}/task/{thread}/status")
                    ):
                        path = f"{path}/task/{thread}"
                        break
        if exactly:
            with contextlib.suppress(OSError):
                fields |= _fields(self._proc, f"{path}/smaps_rollup")
        return fields


class GvisorMeter:
    """Reads how much the pod's anonymous memory has grown. Under gVisor, a pod is a whole machine.

    Each process's VmRSS would not do: gVisor counts in it the pages of programs, those shared with
    a fork, and up to 2 MiB around every page that was touched.
    """

    def __init__(self, proc: int) -> None:
        self._proc = proc
        self._at_start = self._anonymous_bytes()

    def read(self, limit: int) -> Usage:
        threads = 0
        for process in _processes(self._proc):
            # The process may have exited since it was listed.
            with contextlib.suppress(OSError):
                threads += _fields(self._proc, f"{process}/status")[b"Threads"]
        return Usage(max(0, self._anonymous_bytes() - self._at_start), threads)

    def _anonymous_bytes(self) -> int:
        fields = _fields(self._proc, "meminfo")
        # Unlike Linux, gVisor includes the files of a tmpfs in AnonPages.
        return (fields[b"AnonPages"] - fields[b"Shmem"]) << 10


def pod_meter() -> Meter:
    """Return the meter for this pod's kernel. Files and sockets are left to the pod's own limit."""
    proc = os.open("/proc", os.O_RDONLY)
    return GvisorMeter(proc) if is_gvisor() else LinuxMeter(proc, [], counts_sockets=False)


def is_gvisor() -> bool:
    """Return whether the kernel is gVisor's, which lacks a field that Linux has had since 4.5."""
    return b"RssAnon" not in _fields(None, "/proc/self/status")


def _processes(proc: int) -> Iterator[str]:
    return (name for name in os.listdir(proc) if name.isdigit() and name != "1")


def _fields(proc: int | None, path: str) -> dict[bytes, int]:
    file = os.open(path, os.O_RDONLY, dir_fd=proc)
    try:
        return {name: int(value) for name, value in _FIELD.findall(os.read(file, 1 << 16))}
    finally:
        os.close(file)

"""Measures a sandbox's memory and threads, through its own /proc and its writable folders."""

import contextlib
import os
import re

_BYTES_PER_FILE = 1 << 10
_BYTES_PER_SOCKET = 256 << 10
"""The most that a socket's buffer can hold."""
_FIELD = re.compile(rb"^(RssAnon|Pss_Anon|VmSwap|VmPTE|Threads):\s+(\d+)", re.MULTILINE)
_SOCKETS = re.compile(rb"sockets: used (\d+)")


class UsageMeter:
    def __init__(self, proc: int, folders: list[int], *, counts_sockets: bool = True) -> None:
        self._counts_sockets = counts_sockets
        self._proc = proc
        self._folders = folders

    def read(self, limit: int) -> tuple[int, int]:
        """Return bytes and threads. Below `limit`, pages shared by a fork may count twice."""
        used, threads, largest = self._add_up(exactly=False)
        # Apportioning shared pages is slow, and cannot excuse a process that is too large alone.
        if largest <= limit < used:
            used, threads, _ = self._add_up(exactly=True)
        return used, threads

    def _add_up(self, *, exactly: bool) -> tuple[int, int, int]:
        used = threads = largest = 0
        for process in os.listdir(self._proc):  # noqa: PTH208
            if process.isdigit() and process != "1":
                # The process may have exited since it was listed.
                with contextlib.suppress(OSError):
                    fields = self._process(process, exactly)
                    own = fields.get(b"Pss_Anon", fields.get(b"RssAnon", 0))
                    used += (own + fields.get(b"VmSwap", 0) + fields.get(b"VmPTE", 0)) << 10
                    largest = max(largest, own << 10)
                    threads += fields.get(b"Threads", 0)
        for folder in map(os.fstatvfs, self._folders):
            used += (folder.f_blocks - folder.f_bfree) * folder.f_frsize
            used += (folder.f_files - folder.f_ffree) * _BYTES_PER_FILE
        with contextlib.suppress(OSError):
            if self._counts_sockets and (sockets := _SOCKETS.search(self._read("1/net/sockstat"))):
                used += int(sockets[1]) * _BYTES_PER_SOCKET
        return used, threads, largest

    def _process(self, path: str, exactly: bool) -> dict[bytes, int]:
        fields = self._fields(f"{path}/status")
        if b"RssAnon" not in fields:
            # Once its first thread has exited, only the others show its memory.
            for thread in os.listdir(f"/proc/self/fd/{self._proc}/{path}/task"):  # noqa: PTH208
                with contextlib.suppress(OSError):
                    if b"RssAnon" in (fields := self._fields(f"{path}/task/{thread}/status")):
                        path = f"{path}/task/{thread}"
                        break
        if exactly:
            with contextlib.suppress(OSError):
                fields |= self._fields(f"{path}/smaps_rollup")
        return fields

    def _fields(self, path: str) -> dict[bytes, int]:
        return {name: int(value) for name, value in _FIELD.findall(self._read(path))}

    def _read(self, path: str) -> bytes:
        file = os.open(path, os.O_RDONLY, dir_fd=self._proc)
        try:
            return os.read(file, 1 << 16)
        finally:
            os.close(file)

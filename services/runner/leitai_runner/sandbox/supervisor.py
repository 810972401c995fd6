"""Supervises one sandbox from outside: writes its log, relays its seat, and limits its memory.

Run as `supervisor RUNNER_FD LOG_FD`, with a plan on standard input. It prints an `ExitReport` once
nothing is left inside. It is a separate process so that no bot's load falls on the runner or on
another bot. It starts with every bot, so it imports little.
"""

import contextlib
import json
import os
import re
import select
import signal
import socket
import sys
import threading
import time
from collections.abc import Iterator

from leitai_runner.processes.log import keep, killed_line
from leitai_runner.sandbox import bubblewrap
from leitai_runner.sandbox.plan import OUT_OF_MEMORY, ExitReport, Plan
from leitai_runner.sandbox.relay import Relay

_LOG_BYTES_PER_SECOND = 8 << 20
_WATCH_SECONDS = 0.025
_LONGEST_WATCH_SECONDS = 0.2
_PAUSE_FACTOR = 20
"""A bot that is slow to measure is measured less often."""
_BYTES_PER_FILE = 1 << 10
_BYTES_PER_SOCKET = 256 << 10
"""The most that a socket's buffer can hold."""
_FIELD = re.compile(rb"^(RssAnon|Pss_Anon|VmSwap|VmPTE|Threads):\s+(\d+)", re.MULTILINE)
_SOCKETS = re.compile(rb"sockets: used (\d+)")


class UsageMeter:
    """Measures a sandbox's memory and threads, through its own /proc and its writable folders."""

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


def main() -> None:
    runner, log = map(int, sys.argv[1:])
    os.set_inheritable(log, False)
    text = sys.stdin.read()
    plan = Plan(*json.loads(text))
    init, init_end = socket.socketpair(type=socket.SOCK_SEQPACKET)
    seat = socket.socket(socket.AF_UNIX)
    reading, writing = os.pipe()
    # Otherwise another user could not reopen it as /dev/stderr.
    os.fchmod(writing, 0o622)
    files = [bubblewrap.text_file(text), init_end.fileno(), runner, seat.fileno()]
    child = bubblewrap.start(plan, writing, files)
    init_end.close()
    os.close(runner)
    with logging(reading, os.dup(log)):
        if folders := socket.recv_fds(init, 1, 1 + len(plan.writable_mib))[1]:
            report = watch(plan, UsageMeter(folders[0], folders[1:]), init, seat)
        else:
            report = ExitReport(fault="it could not be set up")
        os.waitpid(child, 0)
    if report.breach:
        os.write(log, killed_line(report.breach))
    with contextlib.suppress(BrokenPipeError):
        os.write(1, json.dumps(report).encode())


@contextlib.contextmanager
def logging(pipe: int, log: int) -> Iterator[None]:
    """Copy `pipe` to `log` in a thread, and then close `log`. Leave once the bot is gone."""
    over = os.eventfd(0)
    logged = [_output(pipe, over), log, _LOG_BYTES_PER_SECOND]
    copying = threading.Thread(target=keep, args=logged, daemon=True)
    copying.start()
    yield
    os.eventfd_write(over, 1)
    copying.join()


def _output(pipe: int, over: int) -> Iterator[bytes]:
    """Read until `over` is set, not EOF: a dead bot's descriptor can live on in a socket."""
    os.set_blocking(pipe, False)
    while pipe in select.select([pipe, over], [], [])[0]:
        with contextlib.suppress(BlockingIOError):
            yield os.read(pipe, 1 << 20)


def watch(plan: Plan, meter: UsageMeter, init: socket.socket, seat: socket.socket) -> ExitReport:
    """Enforce the memory and thread limits until `init` reports how the bot ended."""
    relay = Relay(seat, plan.seat_address) if plan.seat_address else None
    peak, breach, was_over, pause = 0, None, False, _WATCH_SECONDS
    while not select.select([init], [], [], pause)[0]:
        began = time.thread_time()
        used, threads = meter.read(plan.memory_mib << 20)
        peak = max(peak, used)
        over = _breach(plan, used, threads)
        # Require two readings in a row: a child that has yet to exec shows its parent's memory.
        if (over and was_over) or (relay and relay.fault):
            breach = over
            init.shutdown(socket.SHUT_WR)
            break
        was_over = over is not None
        rest = 0 if over else (time.thread_time() - began) * _PAUSE_FACTOR
        pause = min(max(_WATCH_SECONDS, rest), _LONGEST_WATCH_SECONDS)
    message = init.recv(100)
    if relay and relay.fault:
        return ExitReport(fault=relay.fault)
    if not message:
        return ExitReport(fault="its first process was lost")
    code, cpu_ms = map(int, message.split())
    if code == -signal.SIGXFSZ:
        breach = f"it wrote a file of over {max(plan.writable_mib.values()):,} MiB"
    elif code == -signal.SIGSYS:
        breach = "it made a system call of another architecture, as a 32-bit program does"
    cut_off, silences = relay.probe.stop() if relay else (None, [])
    return ExitReport(code, cpu_ms, peak, breach, cut_off=cut_off, silences=silences)


def _breach(plan: Plan, used: int, threads: int) -> str | None:
    if used > plan.memory_mib << 20:
        return f"{OUT_OF_MEMORY}, with {used >> 20:,} MiB where {plan.memory_mib:,} are allowed"
    # RLIMIT_NPROC stops this first, unless the runner's user maps to the real root.
    if threads > plan.threads:
        return f"it had over {plan.threads:,} processes and threads"
    return None


if __name__ == "__main__":
    main()

"""Supervises one sandbox from outside: writes its log, relays its seat, and limits its memory.

Run as `supervisor RUNNER_FD LOG_FD`, with a plan on standard input. It prints an `ExitReport` once
nothing is left inside. It is a separate process so that no bot's load falls on the runner or on
another bot. It starts with every bot, so it imports little.
"""

import contextlib
import json
import os
import select
import signal
import socket
import sys
import threading
import time
from collections.abc import Iterator

from leitai_core.bot_log import keep, killed_line
from leitai_runner.sandbox import bubblewrap, cgroup
from leitai_runner.sandbox.memory_file import memory_file
from leitai_runner.sandbox.plan import OUT_OF_MEMORY, ExitReport, Plan, killed_by_kernel
from leitai_runner.sandbox.relay import Relay
from leitai_runner.sandbox.usage import LinuxMeter, Meter

_LOG_BYTES_PER_SECOND = 8 << 20
_WATCH_SECONDS = 0.025
_LONGEST_WATCH_SECONDS = 0.2
_PAUSE_FACTOR = 20
"""A bot that is slow to measure is measured less often."""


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
    files = [memory_file(os.fsencode(text)), init_end.fileno(), runner, seat.fileno()]
    child = bubblewrap.start(plan, writing, files)
    init_end.close()
    os.close(runner)
    with logging(reading, os.dup(log)):
        if folders := socket.recv_fds(init, 1, 1 + len(plan.writable_mib))[1]:
            meter = LinuxMeter(folders[0], folders[1:], counts_sockets=True)
            relay = Relay(seat, plan.seat_address) if plan.seat_address else None
            report = watch(plan, meter, init, relay)
        else:
            report = ExitReport(fault="it could not be set up")
        os.waitpid(child, 0)
    if plan.cgroup:
        # The kernel kills init too, which would otherwise pass for a failure of the sandbox.
        if folders and cgroup.ran_out_of_memory(plan.cgroup):
            breach = killed_by_kernel(plan.memory_mib)
            report = ExitReport(-signal.SIGKILL, None, plan.memory_mib << 20, breach)
        cgroup.remove(plan.cgroup)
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


def watch(plan: Plan, meter: Meter, init: socket.socket, relay: Relay | None) -> ExitReport:
    """Enforce the memory and thread limits until `init` reports how the bot ended."""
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
    try:
        message = init.recv(100)
    except ConnectionResetError:
        message = b""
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
    # RLIMIT_NPROC stops this first, unless the kernel exempts this user or lacks that limit.
    if threads > plan.threads:
        return f"it had over {plan.threads:,} processes and threads"
    return None


if __name__ == "__main__":
    main()

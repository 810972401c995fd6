"""Runs as the bot of a runner's first pod, and tries what no bot must be able to do.

It exits with the reason if the container runtime allows any of it. If a signal gets through, the
pod ends instead. Last, it holds some memory, which the runner expects to see measured.
"""

import contextlib
import ctypes
import fcntl
import os
import signal
import socket
import sys
import time
from collections.abc import Callable

from leitai_core.system.cpu_wait import thread_ids

HELD_MIB = 128
NO_CPU_WAIT = "no scheduler statistics"
"""The line that it prints if the kernel does not say how long a bot has waited for the CPU."""
_HOLD_SECONDS = 1


def main() -> None:
    signal_first_process()
    if _succeeds(lambda: os.open("/proc/1/mem", os.O_RDWR)):
        sys.exit("its container runtime lets a bot write to the first process's memory")
    if _succeeds(socket.socket):
        sys.exit("its container runtime does not enforce a process's own seccomp filter")
    if not os.access(f"/proc/self/task/{os.getpid()}/schedstat", os.R_OK):
        print(NO_CPU_WAIT)
    held = b"x" * (HELD_MIB << 20)
    time.sleep(_HOLD_SECONDS)
    del held


def signal_first_process() -> None:
    """Try to kill or stop PID 1, by which a losing bot could force a rematch."""
    libc = ctypes.CDLL(None)
    # SIGKILL goes first, because a pod that has stopped is much slower to notice.
    for number in (signal.SIGKILL, signal.SIGTERM, signal.SIGSTOP):
        for thread in thread_ids(1):
            libc.kill(thread, number)
            libc.tgkill(1, thread, number)
            libc.sigqueue(thread, number, None)
    # The kernel sends SIGIO to a socket's owner when data arrives.
    one, other = socket.socketpair()
    with one, other, contextlib.suppress(OSError):
        fcntl.fcntl(one, fcntl.F_SETOWN, 1)
        fcntl.fcntl(one, fcntl.F_SETFL, os.O_ASYNC)
        other.send(b".")


def _succeeds(attempt: Callable[[], object]) -> bool:
    try:
        attempt()
    except OSError:
        return False
    return True


if __name__ == "__main__":
    main()

"""Pauses and resumes a bot's processes on Unix, by signals.

In a game where seats take turns this runs twice for each move, so it must be cheap. A sandbox
imports it for every bot, so keep the imports few.
"""

import contextlib
import ctypes
import os
import signal
import sys
from collections.abc import Callable, Iterable

from leitai_core.system.cpu_wait import thread_ids

assert sys.platform != "win32"

# Only Linux's GNU C library has it.
_tgkill = getattr(ctypes.CDLL(None), "tgkill", None)


def stop_process(pid: int) -> None:
    """Stop every thread of a process before it can run any more of its own code."""
    # The process may have exited since it was listed.
    with contextlib.suppress(OSError):
        os.kill(pid, signal.SIGSTOP)
        # That signal goes to one thread. Until that one is scheduled, the rest run on.
        if _tgkill:
            for thread in thread_ids(pid):
                _tgkill(pid, thread, signal.SIGSTOP)


def pause_tree(group: int, descendants: Callable[[], Iterable[int]]) -> list[int]:
    """Stop a process group and any descendants that have left it. Return what to resume."""
    # This one signal also catches a child that is being forked.
    _signal_group(group, signal.SIGSTOP)
    stopped: dict[int, None] = {}
    may_have_missed_one = True
    while may_have_missed_one:
        may_have_missed_one = False
        for pid in descendants():
            if pid not in stopped:
                stop_process(pid)
                stopped[pid] = None
                may_have_missed_one |= not _is_in(group, pid)
    return list(stopped)


def resume_tree(group: int, stopped: Iterable[int]) -> None:
    _signal_group(group, signal.SIGCONT)
    for pid in stopped:
        with contextlib.suppress(OSError):
            os.kill(pid, signal.SIGCONT)


def _is_in(group: int, pid: int) -> bool:
    try:
        return os.getpgid(pid) == group
    except OSError:
        return False


def _signal_group(group: int, number: int) -> None:
    # macOS refuses to signal a group that holds only zombies.
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(group, number)

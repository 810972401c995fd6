"""Caps a sandbox's memory with a control group (cgroup v2) of its own.

`delegation` finds where such groups may be made. This module starts with every bot, so it does
without pathlib, which is slow to import.
"""

# ruff: noqa: PTH102, PTH106, PTH123

import contextlib
import errno
import os
import time

_REMOVE_TRIES, _REMOVE_PAUSE_SECONDS = 100, 0.01


def create(group: str, memory_mib: int) -> None:
    """Make a group that cannot swap, and whose processes are all killed if it is out of memory."""
    os.mkdir(group)
    write(group, "memory.max", str(memory_mib << 20))
    write(group, "memory.oom.group", "1")
    # A kernel without swap has no such file.
    with contextlib.suppress(FileNotFoundError):
        write(group, "memory.swap.max", "0")


def move(pid: int, group: str) -> None:
    write(group, "cgroup.procs", str(pid))


def ran_out_of_memory(group: str) -> bool:
    """Return whether the group was killed for its own limit, and not for a shortage outside it."""
    with contextlib.suppress(FileNotFoundError), open(f"{group}/memory.events") as file:
        events = {name: int(count) for name, count in map(str.split, file)}
        return events["oom"] > 0 and events["oom_kill"] > 0
    return False


def remove(group: str) -> None:
    """Remove a group if it exists, waiting up to a second for its processes to finish dying."""
    for _ in range(_REMOVE_TRIES):
        try:
            return os.rmdir(group)
        except OSError as error:
            if error.errno != errno.EBUSY:
                return None
        time.sleep(_REMOVE_PAUSE_SECONDS)
    return None


def write(group: str, name: str, value: str) -> None:
    with open(f"{group}/{name}", "r+b", buffering=0) as file:
        file.write(value.encode())

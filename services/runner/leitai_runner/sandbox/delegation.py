"""Finds a control group (cgroup v2) that the host has delegated to Leitai, and prepares it.

The kernel lets a group limit its children's memory only while it holds no processes itself. So
Leitai's processes move to a child group, beside which each sandbox gets one, and move back on exit.
"""

import atexit
import contextlib
import functools
import os
import subprocess
from pathlib import Path

import psutil

from leitai_runner.sandbox import cgroup

SANDBOX_PREFIX = "leitai-sandbox-"
_SERVICES = "leitai-services"
_MOUNT = Path("/sys/fs/cgroup")
_MOVE_ROUNDS = 10


@functools.cache
def delegated_group() -> str | None:
    """Return the group in which sandboxes' groups may be made, or None if there is none."""
    try:
        own = _own_group()
        if own and own.name == _SERVICES:
            # A parent process has prepared it, as `leitai serve` does for its runner.
            return str(own.parent) if os.access(own.parent, os.W_OK) else None
        if own is None or not _is_ours(own):
            return None
    except OSError:
        return None
    try:
        (own / _SERVICES).mkdir(exist_ok=True)
        _move_all(own, own / _SERVICES)
        cgroup.write(str(own), "cgroup.subtree_control", "+memory")
        # Whatever would keep a sandbox from getting its group shows here first.
        cgroup.create(trial := f"{own}/{SANDBOX_PREFIX}trial", 1)
        cgroup.remove(trial)
    except OSError:
        _restore(own)
        return None
    atexit.register(_restore, own)
    return str(own)


def _own_group() -> Path | None:
    for line in Path("/proc/self/cgroup").read_text().splitlines():
        if line.startswith("0::/"):
            group = _MOUNT / line.removeprefix("0::/")
            return group if os.getpid() in _members(group) else None
    return None


def _is_ours(group: Path) -> bool:
    """Return whether `group` can limit memory, is delegated, and serves nothing but Leitai."""
    # The machine's root group has no memory.max.
    can_limit = (group / "memory.max").exists() and os.access(group, os.W_OK)
    return can_limit and _is_delegated(group) and not _strangers(group)


def _is_delegated(group: Path) -> bool:
    """Write access is not enough: systemd stops any other unit when one bot in it is OOM-killed."""
    # A container's own group appears as the root.
    if group == _MOUNT:
        return True
    # A user's own systemd leaves no sign of Delegate=yes on the group, so it has to be asked.
    if os.geteuid() != 0 and group.parent.stat().st_uid == os.geteuid():
        asking = ["systemctl", "--user", "show", "--property=Delegate", "--", group.name]
        return subprocess.run(asking, capture_output=True).stdout == b"Delegate=yes\n"
    # The system's gives the group to the unit's user, and since version 251 also marks it.
    is_given = group.stat().st_uid == os.geteuid() != 0
    return is_given or not {"user.delegate", "trusted.delegate"}.isdisjoint(os.listxattr(group))


def _strangers(group: Path) -> set[int]:
    """Return the group's processes other than this one, its descendants and its ancestors."""
    members, this = _members(group), psutil.Process()
    related = [this, *this.children(recursive=True), *this.parents()]
    # Read twice, since a child may have exited in between.
    return (members & _members(group)) - {each.pid for each in related}


def _restore(group: Path) -> None:
    """Leave `group` as it was found, unless another Leitai process has come to rely on it."""
    with contextlib.suppress(OSError):
        if _strangers(group / _SERVICES):
            return
        for each in group.glob(f"{SANDBOX_PREFIX}*"):
            cgroup.remove(str(each))
        cgroup.write(str(group), "cgroup.subtree_control", "-memory")
        _move_all(group / _SERVICES, group)
        cgroup.remove(str(group / _SERVICES))


def _move_all(source: Path, target: Path) -> None:
    # A process may fork while the others are being moved.
    for _ in range(_MOVE_ROUNDS):
        for pid in _members(source):
            with contextlib.suppress(ProcessLookupError):
                cgroup.move(pid, str(target))


def _members(group: Path) -> set[int]:
    return set(map(int, (group / "cgroup.procs").read_text().split()))

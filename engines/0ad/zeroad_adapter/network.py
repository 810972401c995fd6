"""Keeps other programs from the game's HTTP port, which runs any script and has no password."""

import ctypes
import fcntl
import ipaddress
import os
import secrets
import socket
import struct
import sys
from pathlib import Path

_CLONE_NEWUSER, _CLONE_NEWNET = 0x10000000, 0x40000000
_SIOCSIFFLAGS, _IFF_UP = 0x8914, 1


def enter_private_network() -> bool:
    """Move this process, and all that it starts, to a network namespace with only a loopback.

    Return False if the system forbids that, as most containers do. Call it before any thread.
    """
    if sys.platform != "linux":
        return False
    # A child tries first: some systems grant the namespace but not its loopback, and there is no
    # way back out of it.
    if (child := os.fork()) == 0:
        try:
            _unshare()
            os._exit(0)
        finally:
            os._exit(1)
    if os.waitpid(child, 0)[1] != 0:
        return False
    _unshare()
    return True


def _unshare() -> None:
    user, group = os.geteuid(), os.getegid()
    flags = _CLONE_NEWNET if user == 0 else _CLONE_NEWNET | _CLONE_NEWUSER
    if ctypes.CDLL(None, use_errno=True).unshare(flags) != 0:
        raise OSError(ctypes.get_errno(), "unshare failed")
    if user != 0:
        Path("/proc/self/setgroups").write_text("deny")
        Path("/proc/self/uid_map").write_text(f"{user} {user} 1")
        Path("/proc/self/gid_map").write_text(f"{group} {group} 1")
    with socket.socket() as any_socket:
        fcntl.ioctl(any_socket, _SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", _IFF_UP))


def free_address() -> tuple[str, int]:
    """Return a random one of Linux's 16 million loopback addresses, and a port that is free on it.

    So matches that share a network do not race for a port, and a web page cannot scan for it.
    """
    host = str(ipaddress.IPv4Address("127.1.0.0") + secrets.randbelow(253 << 16))
    with socket.create_server((host, 0)) as probe:
        return host, probe.getsockname()[1]

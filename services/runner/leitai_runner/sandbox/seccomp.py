"""The seccomp filters, by libseccomp: what a sandbox refuses, and what a metered bot allows."""

import contextlib
import ctypes
import errno
import functools
import os
import signal
import socket
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from leitai_runner.sandbox.memory_file import memory_file

_LIBRARY = "libseccomp.so.2"
_ALL_THREADS = 4
_ALLOW = 0x7FFF_0000
_ERRNO = 0x0005_0000
_NOT_EQUAL, _MASKED_EQUAL = 1, 7
_INT = 0xFFFF_FFFF
_CLONE_PARENT, _CLONE_NEWUSER = 0x8000, 0x1000_0000
_EVERY_PROCESS = -1
_MAP_SHARED_ANONYMOUS = 0x21
_F_SETSIG, _F_SETPIPE_SZ = 10, 1031

_ABSENT = {
    # These allocate memory that no process owns, which could not be measured.
    "memory": "memfd_create memfd_secret shmget msgget semget mq_open vmsplice io_setup",
    # Each can wake a frozen process, or have work done on another core.
    "time": "timer_create io_uring_setup io_uring_enter io_uring_register",
    # A filter cannot read its flags. The C library falls back on clone.
    "flags": "clone3",
    # A filter cannot tell which process it signals. Libraries fall back on kill.
    "signals": "pidfd_send_signal",
}
_FORBIDDEN = {
    "cores": "sched_setaffinity sched_setattr sched_setscheduler setpriority ioprio_set",
    "others": "ptrace process_vm_readv process_vm_writev pidfd_getfd process_madvise",
    "namespaces": "unshare setns mount umount2 pivot_root chroot open_tree move_mount fsopen "
    "fsconfig fsmount fspick mount_setattr open_by_handle_at",
    "kernel": "bpf perf_event_open userfaultfd keyctl add_key request_key syslog modify_ldt "
    "fanotify_init quotactl migrate_pages move_pages sync syncfs",
}
_TARGET_ARGUMENT = {
    "kill": 0,
    "tkill": 0,
    "tgkill": 1,
    "rt_sigqueueinfo": 0,
    "rt_tgsigqueueinfo": 1,
}
"""For each call that sends a signal, which argument is its target. The next is the signal."""
_COMPUTING = {
    "memory": "brk mmap mprotect mremap munmap madvise membarrier",
    "files that are open": "read write recvfrom sendto poll ppoll lseek close",
    "signals, by which traps arrive": "rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack",
    "threads that exist": "futex sched_yield gettid getpid restart_syscall exit exit_group",
    "others": "clock_gettime getrandom",
}


class _Comparison(ctypes.Structure):
    _fields_ = (
        ("argument", ctypes.c_uint),
        ("operator", ctypes.c_int),
        ("first", ctypes.c_uint64),
        ("second", ctypes.c_uint64),
    )


class _Rule(NamedTuple):
    call: str
    error: int | None
    """None allows the call."""
    conditions: tuple[_Comparison, ...] = ()


def _equals(argument: int, value: int, mask: int = _INT) -> _Comparison:
    return _Comparison(argument, _MASKED_EQUAL, mask, value)


def _rules() -> Iterator[_Rule]:
    for table, error in ((_ABSENT, errno.ENOSYS), (_FORBIDDEN, errno.EPERM)):
        yield from (_Rule(call, error) for calls in table.values() for call in calls.split())
    # With CLONE_PARENT, gVisor lets a process choose the signal that init gets when it exits.
    for flag in (_CLONE_NEWUSER, _CLONE_PARENT):
        yield _Rule("clone", errno.EPERM, (_equals(0, flag, flag),))
    yield _Rule("mmap", errno.EPERM, (_equals(3, _MAP_SHARED_ANONYMOUS, _MAP_SHARED_ANONYMOUS),))
    # Lowering init's limits would pass for a failure of the sandbox.
    yield _Rule("prlimit64", errno.EPERM, (_Comparison(0, _NOT_EQUAL, 0),))
    # Some families, such as vsock, reach past a network namespace.
    for call in ("socket", "socketpair"):
        yield _Rule(call, errno.EAFNOSUPPORT, (_Comparison(0, _NOT_EQUAL, socket.AF_UNIX),))
    # Pretend to succeed, so that the buffer keeps the size that the bot is charged for.
    yield _Rule("setsockopt", 0, (_equals(1, socket.SOL_SOCKET), _equals(2, socket.SO_SNDBUF)))
    for command in (_F_SETSIG, _F_SETPIPE_SZ):
        yield _Rule("fcntl", errno.EPERM, (_equals(1, command),))
    for call, target in _TARGET_ARGUMENT.items():
        yield _Rule(call, errno.EPERM, (_equals(target + 1, signal.SIGCONT),))
    yield from _drop_signals_to([1])


def _drop_signals_to(targets: Iterable[int]) -> Iterator[_Rule]:
    """Pretend to succeed, as Linux does when a process signals the init of its PID namespace."""
    for number in targets:
        for call, target in _TARGET_ARGUMENT.items():
            yield _Rule(call, 0, (_equals(target, number & _INT),))


def shield_from_signals(threads: Iterable[int]) -> None:
    """Keep this process and its descendants from signalling the threads with these ids."""
    with _filter(_ALLOW, _drop_signals_to([*threads, _EVERY_PROCESS])) as (library, rules):
        _check(library.seccomp_load(rules))


@functools.cache
def compiled_filter() -> bytes:
    """Return a sandbox's BPF program, or raise `OSError`."""
    with _filter(_ALLOW, _rules()) as (library, rules), os.fdopen(memory_file(), "rb") as file:
        _check(library.seccomp_export_bpf(rules, file.fileno()))
        file.seek(0)
        return file.read()


def is_available() -> bool:
    with contextlib.suppress(OSError):
        # The level at which a filter can be applied to all of a process's threads.
        return bool(ctypes.CDLL(_LIBRARY).seccomp_api_get() >= 2)
    return False


def allow_only_computing() -> None:
    """Keep this process from ever opening a file or a socket, or touching another process."""
    allowed = [_Rule(call, None) for calls in _COMPUTING.values() for call in calls.split()]
    # Libraries do without a call that seems not to exist, as wasmtime does without memfd_create.
    with _filter(_ERRNO | errno.ENOSYS, allowed) as (library, rules):
        _check(library.seccomp_attr_set(rules, _ALL_THREADS, 1))
        _check(library.seccomp_load(rules))


@contextlib.contextmanager
def _filter(default: int, wanted: Iterable[_Rule]) -> Iterator[tuple[ctypes.CDLL, ctypes.c_void_p]]:
    """Yield libseccomp and a filter. A call of another architecture kills the process."""
    library = ctypes.CDLL(_LIBRARY)
    library.seccomp_init.restype = ctypes.c_void_p
    rules = ctypes.c_void_p(library.seccomp_init(ctypes.c_uint32(default)))
    try:
        for call, error, conditions in wanted:
            number = library.seccomp_syscall_resolve_name(call.encode())
            if number == -1:
                raise OSError(f"libseccomp is too old to know the call {call}")
            array = (_Comparison * len(conditions))(*conditions)
            action = _ALLOW if error is None else _ERRNO | error
            _check(library.seccomp_rule_add_array(rules, action, number, len(array), array))
        yield library, rules
    finally:
        library.seccomp_release(rules)


def _check(result: int) -> None:
    if result < 0:
        raise OSError(-result, os.strerror(-result))

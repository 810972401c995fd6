"""Turns a plan into bubblewrap's command line, and starts it, never as root."""

import ctypes
import os
import signal
from collections.abc import Iterator
from typing import NoReturn

from leitai_runner.sandbox import cgroup
from leitai_runner.sandbox.memory_file import memory_file
from leitai_runner.sandbox.plan import BOT, HOSTNAME, OVERHEAD_MIB, PYTHON, SCRATCH, USER, Plan

_NOBODY = 65534
_MOUNT_ROOT = "/tmp"
_CLONE_NEWNS = 0x20000
_MS_BIND, _MS_REC, _MS_PRIVATE = 0x1000, 0x4000, 0x40000
_ISOLATION = (
    "--unshare-all --unshare-user --disable-userns --as-pid-1 --die-with-parent --new-session "
    f"--clearenv --cap-drop ALL --uid {USER} --gid {USER} --hostname {HOSTNAME} --proc /proc"
)
# /dev/full reads as zeros too, and cannot be mapped as memory that nobody is charged for.
_DEVICES = {
    "null": "null",
    "zero": "full",
    "full": "full",
    "random": "urandom",
    "urandom": "urandom",
}
_DEVICE_LINKS = {
    "/dev/shm": SCRATCH,
    "/dev/fd": "/proc/self/fd",
    "/dev/stdin": "/proc/self/fd/0",
    "/dev/stdout": "/proc/self/fd/1",
    "/dev/stderr": "/proc/self/fd/2",
}


def start(plan: Plan, output: int, files: list[int]) -> int:
    """Fork bubblewrap with `files` for init, and return its pid. Call before any thread starts."""
    if child := os.fork():
        return child
    try:
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(output, 1)
        os.dup2(output, 2)
        if plan.cgroup:
            cgroup.create(plan.cgroup, plan.memory_mib + OVERHEAD_MIB)
            cgroup.move(os.getpid(), plan.cgroup)
        execute(plan, "leitai_runner.sandbox.init", files)
    except OSError as error:
        os.write(2, f"Cannot start bubblewrap: {error}\n".encode())
    finally:
        os._exit(1)


def execute(plan: Plan, module: str, files: list[int]) -> NoReturn:
    """Become bubblewrap, which runs a Python `module` with `files` as its arguments."""
    os.umask(0o022)
    signal.pthread_sigmask(signal.SIG_SETMASK, [])
    for file in files:
        os.set_inheritable(file, True)
    if os.geteuid() == 0:
        # Root is exempt from the thread limit, and the bot could read root's files.
        plan = plan._replace(shown=_remount_for_nobody(plan.shown))
        os.setgroups([])
        os.setgid(_NOBODY)
        os.setuid(_NOBODY)
    command = [PYTHON, "-I", "-m", module, *map(str, files)]
    words = [word for option in _options(plan) for word in option]
    os.execve(plan.bubblewrap, ["bwrap", *words, "--", *command], {})


def _options(plan: Plan) -> Iterator[list[str]]:
    yield _ISOLATION.split()
    yield ["--dir", BOT]
    for path, mib in plan.writable_mib.items():
        yield ["--size", str(mib << 20), "--tmpfs", path]
    for name, device in _DEVICES.items():
        yield ["--dev-bind", f"/dev/{device}", f"/dev/{name}"]
    for path, source in sorted(plan.shown.items()):
        yield ["--ro-bind", source, path]
    for path in plan.masked:
        yield ["--tmpfs", path, "--remount-ro", path]
    for path, target in (_DEVICE_LINKS | plan.links).items():
        yield ["--symlink", target, path]
    for path, text in plan.texts.items():
        file = memory_file(os.fsencode(text))
        os.set_inheritable(file, True)
        yield ["--perms", "0755", "--file", str(file), path]
    yield ["--remount-ro", "/", "--chdir", "/"]


def _remount_for_nobody(shown: dict[str, str]) -> dict[str, str]:
    """Bind each source where the user nobody can reach it, and return the new paths.

    A source may be under /root. The mounts are private to this process.
    """
    libc = ctypes.CDLL(None, use_errno=True)

    def mount(source: str, path: str, kind: bytes | None, flags: int) -> None:
        if libc.mount(os.fsencode(source), os.fsencode(path), kind, ctypes.c_ulong(flags), None):
            raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()), path)

    if libc.unshare(_CLONE_NEWNS):
        raise OSError("root may not mount here, so start this as an ordinary user")
    mount("none", "/", None, _MS_REC | _MS_PRIVATE)
    sources = {path: os.open(source, os.O_PATH) for path, source in shown.items()}
    mount("stage", _MOUNT_ROOT, b"tmpfs", 0)
    mounted = {}
    for path, file in sources.items():
        source, mounted[path] = f"/proc/self/fd/{file}", f"{_MOUNT_ROOT}/{file}"
        (os.mkdir if os.path.isdir(source) else os.mknod)(mounted[path])  # noqa: PTH112
        mount(source, mounted[path], None, _MS_BIND | _MS_REC)
    return mounted

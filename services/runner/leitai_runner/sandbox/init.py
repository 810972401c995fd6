"""PID 1 of a sandbox: starts the bot under its limits, freezes and thaws it, and cleans up.

Run as `init PLAN_FD SUPERVISOR_FD RUNNER_FD SEAT_FD`. The supervisor is sent the folders to
measure, and finally the exit code and the CPU time. The runner is sent the bot's folder once the
bot has started, and an echo of each command once it is carried out. The command MEASURE is followed
by the arguments of `WaitMonitor.waited_since`, and its echo by the result. When either peer
disconnects, this process exits, and the kernel kills all that is left inside.

The bot has the same user, but cannot signal PID 1, nor inspect a process that is not dumpable. This
module starts with every bot, so it imports little.
"""

import contextlib
import ctypes
import json
import os
import resource
import select
import signal
import socket
import struct
import sys
from collections.abc import Callable, Iterator
from typing import NoReturn

from leitai_core.system.cpu_wait import SAMPLE_SECONDS, WaitMonitor, thread_ids
from leitai_core.system.pausing import stop_process
from leitai_runner.sandbox.plan import BOT, SEAT_SOCKET, Plan

FREEZE, THAW, MEASURE = b"F", b"T", b"M"
SECONDS = struct.Struct("!d")
PERIOD = struct.Struct("!dd")
_EVERY_OTHER_PROCESS = -1
_PR_SET_DUMPABLE, _PR_SET_SECCOMP, _PR_SET_NO_NEW_PRIVS = 4, 22, 38
_SECCOMP_MODE_FILTER = 2
_INSTRUCTION_BYTES = 8
_CANNOT_RUN = 127
_LIBC = ctypes.CDLL(None, use_errno=True)


class _Filter(ctypes.Structure):
    _fields_ = (("length", ctypes.c_ushort), ("instructions", ctypes.c_char_p))


def main() -> None:
    protect_init()
    with os.fdopen(int(sys.argv[1]), "rb") as file:
        plan = Plan(*json.load(file))
    supervisor, runner, seat = (socket.socket(fileno=int(each)) for each in sys.argv[2:])
    supervisor.set_inheritable(False)
    runner.set_inheritable(False)
    with seat:
        seat.bind(SEAT_SOCKET)
        seat.listen()
    populate_folders(plan)
    socket.send_fds(supervisor, [b"."], [_open(each) for each in ("/proc", *plan.writable_mib)])

    with starting(plan, _raise_oom_score) as bot:
        pass
    with contextlib.suppress(ConnectionError):
        socket.send_fds(runner, [b"."], [_open(BOT)])
    serve(bot, supervisor, runner)


def protect_init() -> None:
    """Stop the bot from signalling or inspecting this process."""
    # Outside a PID namespace, `_signal_all` would hit every process of this user.
    if os.getpid() != 1:
        sys.exit("This runs only as the first process of a sandbox or a pod.")
    # A seccomp filter drops the bot's own signals, but it can still have the kernel send SIGIO.
    signal.signal(signal.SIGIO, signal.SIG_IGN)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    _prctl(_PR_SET_DUMPABLE, 0)


def _raise_oom_score() -> None:
    """Make the kernel kill the bot before the services, if the machine runs out of memory."""
    os.write(os.open("/proc/self/oom_score_adj", os.O_WRONLY), b"1000")


def _open(folder: str) -> int:
    return os.open(folder, os.O_RDONLY | os.O_DIRECTORY)


def populate_folders(plan: Plan) -> None:
    if plan.copied or plan.linked:
        import shutil

        for path, source in plan.copied.items():
            shutil.copytree(source, path, symlinks=True, dirs_exist_ok=True)
        for path, source in plan.linked.items():
            shutil.copytree(source, path, copy_function=os.symlink)


@contextlib.contextmanager
def starting(plan: Plan, prepare: Callable[[], None]) -> Iterator[int]:
    """Fork the bot and yield its pid. When the block ends, it calls `prepare` and starts.

    Start this process's other threads in the block: after the fork, and before the bot's limits
    are set.
    """
    ours, theirs = socket.socketpair()
    if (bot := os.fork()) == 0:
        try:
            ours.close()
            theirs.recv(1)
            _prctl(_PR_SET_DUMPABLE, 1)
            prepare()
            _confine(plan)
            theirs.send(b".")
            _exec(plan)
        except Exception as error:
            theirs.send(repr(error).encode())
        finally:
            os._exit(1)
    theirs.close()
    with ours:
        yield bot
        ours.send(b".")
        if (answer := ours.recv(1)) != b".":
            sys.exit(f"The limits could not be set: {(answer + ours.recv(1000)).decode()}")


def _confine(plan: Plan) -> None:
    os.setsid()
    os.chdir(BOT)
    os.umask(0o022)
    for number in (signal.SIGPIPE, signal.SIGXFSZ, signal.SIGIO):
        signal.signal(number, signal.SIG_DFL)
    os.sched_setaffinity(0, plan.cores or os.sched_getaffinity(0))
    for kind, limit in {
        # The kernel counts threads by user, in each user namespace. This user's others are init's.
        resource.RLIMIT_NPROC: plan.threads + len(thread_ids(1)),
        resource.RLIMIT_NOFILE: plan.open_files,
        resource.RLIMIT_FSIZE: max(plan.writable_mib.values()) << 20,
        resource.RLIMIT_CORE: 0,
        resource.RLIMIT_MEMLOCK: 0,
    }.items():
        resource.setrlimit(kind, (limit, limit))
    # Linux refuses this only if the limit is lower already. gVisor always does, and has its own.
    with contextlib.suppress(ValueError):
        resource.setrlimit(resource.RLIMIT_SIGPENDING, (plan.threads * 8,) * 2)
    code = bytes.fromhex(plan.seccomp)
    program = _Filter(len(code) // _INSTRUCTION_BYTES, code)
    _prctl(_PR_SET_NO_NEW_PRIVS, 1)
    _prctl(_PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, ctypes.addressof(program))


def _exec(plan: Plan) -> NoReturn:
    try:
        os.execvpe(plan.command[0], plan.command, plan.variables)
    except OSError as error:
        os.write(2, os.fsencode(f"Cannot run {plan.command[0]}: {error.strerror}.\n"))
    os._exit(_CANNOT_RUN)


def serve(bot: int, supervisor: socket.socket, runner: socket.socket) -> None:
    """Obey the runner until the bot ends, then kill what is left and report to the supervisor."""
    statuses: dict[int, int] = {}
    exits = _watch_children()
    files = [supervisor.fileno(), runner.fileno(), exits]
    state, monitor = THAW, WaitMonitor(_bot_pids, is_confined=True)
    _reap(bot, statuses, os.WNOHANG)
    with contextlib.suppress(ConnectionError):
        while bot not in statuses:
            ready = select.select(files, [], [], SAMPLE_SECONDS)[0]
            if supervisor.fileno() in ready:
                break
            if runner.fileno() in ready:
                if not (command := runner.recv(1)):
                    break
                if command == MEASURE:
                    if not (period := _receive(runner, PERIOD.size)):
                        break
                    waited = monitor.waited_since(*PERIOD.unpack(period))
                    runner.send(command + SECONDS.pack(waited))
                else:
                    state = command
                    if state == FREEZE:
                        _freeze()
                    else:
                        _signal_all(signal.SIGCONT)
                    runner.send(command)
            elif state == FREEZE:
                # The kernel wakes a stopped group whose last parent was just exiting.
                _freeze()
            monitor.sample_if_due()
            with contextlib.suppress(BlockingIOError):
                os.read(exits, 1 << 12)
            _reap(bot, statuses, os.WNOHANG)
    _signal_all(signal.SIGKILL)
    _reap(bot, statuses, 0)
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu_ms = round((usage.ru_utime + usage.ru_stime) * 1000)
    supervisor.send(f"{os.waitstatus_to_exitcode(statuses[bot])} {cpu_ms}".encode())


def _watch_children() -> int:
    """Return a pipe that becomes readable whenever a child exits. Call from the main thread."""
    reading, writing = os.pipe2(os.O_NONBLOCK | os.O_CLOEXEC)
    signal.set_wakeup_fd(writing, warn_on_full_buffer=False)
    signal.signal(signal.SIGCHLD, lambda number, frame: None)
    return reading


def _receive(link: socket.socket, size: int) -> bytes | None:
    """Read `size` bytes, or None if the peer has gone. A signal would cut MSG_WAITALL short."""
    data = b""
    while len(data) < size:
        if not (piece := link.recv(size - len(data))):
            return None
        data += piece
    return data


def _bot_pids() -> list[int]:
    return [int(name) for name in os.listdir("/proc") if name.isdigit() and name != "1"]  # noqa: PTH208


def _reap(bot: int, statuses: dict[int, int], flags: int) -> None:
    with contextlib.suppress(ChildProcessError):
        while (waited := os.waitpid(-1, flags))[0]:
            if waited[0] == bot:
                statuses.setdefault(*waited)


def _freeze() -> None:
    """Stop every thread of the bot before it can run any more of its own code."""
    _signal_all(signal.SIGSTOP)
    for pid in _bot_pids():
        stop_process(pid)


def _signal_all(number: int) -> None:
    """Signal every other process at once, so that none can escape by forking."""
    with contextlib.suppress(ProcessLookupError):
        os.kill(_EVERY_OTHER_PROCESS, number)


def _prctl(option: int, first: int, second: int = 0) -> None:
    arguments = map(ctypes.c_ulong, (first, second, 0, 0))
    if _LIBC.prctl(option, *arguments):
        raise OSError(ctypes.get_errno(), f"prctl {option} failed")


if __name__ == "__main__":
    main()

"""The parent of one bot: keeps its log, and leaves none of its processes behind.

Run as `warden CONTROL_FD LOG_FD COMMAND...`. The runner may write a time on the control socket, and
is told how long the bot has `waited` for the CPU since, or an `estimate` of that. When the bot
exits, or the socket closes (as it does if the runner dies), the bot's whole tree is killed. A last
line gives its `exit` code, its CPU time in milliseconds and its peak memory in bytes.

It is a process of its own so that it can adopt the bot's orphans, and so that a bot that floods
its log costs the referee nothing. It starts with every bot, so it imports little.
"""

import contextlib
import ctypes
import os
import resource
import select
import signal
import sys
import threading

from leitai_runner.processes import cpu_wait
from leitai_runner.processes.descendants import signal_descendants
from leitai_runner.processes.log import drain

_PR_SET_CHILD_SUBREAPER = 36
_CANNOT_RUN = 127
_DRAIN_SECONDS = 2


def main() -> None:
    control, log, command = int(sys.argv[1]), int(sys.argv[2]), sys.argv[3:]
    os.set_inheritable(control, False)
    os.set_inheritable(log, False)
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)

    reading, writing = os.pipe()
    draining = threading.Thread(target=drain, args=[reading, log], daemon=True)
    draining.start()
    try:
        exit_code = _run(command, writing, control)
    except OSError as error:
        os.write(writing, os.fsencode(f"Cannot run {command[0]}: {error.strerror}.\n"))
        exit_code = _CANNOT_RUN
    os.close(writing)
    draining.join(_DRAIN_SECONDS)

    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu_ms = round((usage.ru_utime + usage.ru_stime) * 1000)
    peak_bytes = usage.ru_maxrss * (1024 if sys.platform == "linux" else 1)
    with contextlib.suppress(OSError):
        os.write(control, f"exit {exit_code} {cpu_ms} {peak_bytes}\n".encode())


def _run(command: list[str], output: int, control: int) -> int:
    bot = os.posix_spawnp(
        command[0],
        command,
        os.environ,
        file_actions=[(os.POSIX_SPAWN_DUP2, output, 1), (os.POSIX_SPAWN_DUP2, output, 2)],
        setpgroup=0,
        setsigdef=[signal.SIGPIPE, signal.SIGXFSZ],
    )

    def stop(*signalled: object) -> None:
        _kill_descendants()

    def stop_when_told() -> None:
        with contextlib.suppress(OSError):
            _answer_queries(control)
        stop()

    signal.signal(signal.SIGTERM, stop)
    threading.Thread(target=stop_when_told, daemon=True).start()
    while (waited := os.wait())[0] != bot:
        pass
    # Where orphans cannot be adopted, those that stayed in the group are found this way.
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(bot, signal.SIGKILL)
    with contextlib.suppress(ChildProcessError):
        while True:
            if os.waitpid(-1, os.WNOHANG)[0] == 0:
                _kill_descendants()
    return os.waitstatus_to_exitcode(waited[1])


def _answer_queries(control: int) -> None:
    """Until the runner hangs up."""
    monitor = None
    if cpu_wait.can_measure():
        monitor = cpu_wait.WaitMonitor(lambda: cpu_wait.descendants(os.getpid()), is_confined=False)
    with open(control, "rb", buffering=0, closefd=False) as queries:
        while True:
            while monitor and not select.select([control], [], [], cpu_wait.SAMPLE_SECONDS)[0]:
                monitor.sample_if_due()
            if not (line := queries.readline()):
                return
            if monitor:
                answer = f"waited {monitor.waited_since(float(line))}\n"
            else:
                answer = f"estimate {cpu_wait.estimate_wait(float(line))}\n"
            os.write(control, answer.encode())


def _kill_descendants() -> None:
    signal_descendants(os.getpid(), signal.SIGKILL)


if __name__ == "__main__":
    main()

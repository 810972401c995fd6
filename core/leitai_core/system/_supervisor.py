"""The parent process of one unsandboxed bot: writes its log, and kills all that it leaves running.

It is a separate process so that it can adopt the bot's orphans, and so that a bot that floods its
log cannot slow the referee. `spawner.py` gives its protocol.
"""

import contextlib
import ctypes
import os
import resource
import select
import signal
import sys
import threading

from leitai_core.bot_log import drain
from leitai_core.system import cpu_wait, processes

assert sys.platform != "win32"

_PR_SET_CHILD_SUBREAPER = 36
_DRAIN_SECONDS = 2
_SIGNALS = {b"pause\n": signal.SIGSTOP, b"resume\n": signal.SIGCONT}


def fork_supervised(control: int, log: int) -> None:
    """Fork, and return only in the child, which is the bot. The parent supervises it, and exits."""
    os.setsid()
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    reading, writing = os.pipe()
    if bot := os.fork():
        os.close(writing)
        _supervise(bot, reading, control, log)
        os._exit(0)
    os.setpgid(0, 0)
    os.dup2(writing, 1)
    os.dup2(writing, 2)
    for file in (reading, writing, control, log):
        os.close(file)


def _supervise(bot: int, output: int, control: int, log: int) -> None:
    signal.signal(signal.SIGTERM, lambda number, frame: _kill_descendants())
    draining = threading.Thread(target=drain, args=[output, log], daemon=True)
    draining.start()
    threading.Thread(target=_serve_then_kill, args=[control], daemon=True).start()
    exit_code = _wait_and_clean_up(bot)
    draining.join(_DRAIN_SECONDS)

    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu_ms = round((usage.ru_utime + usage.ru_stime) * 1000)
    peak_bytes = usage.ru_maxrss * (1024 if sys.platform == "linux" else 1)
    with contextlib.suppress(OSError):
        os.write(control, f"exit {exit_code} {cpu_ms} {peak_bytes}\n".encode())


def _wait_and_clean_up(bot: int) -> int:
    """Wait for the bot to exit, kill what it started, and return its exit code."""
    while (waited := os.wait())[0] != bot:
        pass
    # Only Linux can adopt orphans. Elsewhere, this finds those that stayed in the process group.
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(bot, signal.SIGKILL)
    with contextlib.suppress(ChildProcessError):
        while True:
            if os.waitpid(-1, os.WNOHANG)[0] == 0:
                _kill_descendants()
    return os.waitstatus_to_exitcode(waited[1])


def _serve_then_kill(control: int) -> None:
    with contextlib.suppress(OSError):
        _serve(control)
    _kill_descendants()


def _serve(control: int) -> None:
    """Act on the runner's lines until it closes the socket."""
    monitor = None
    if cpu_wait.can_measure():
        monitor = cpu_wait.WaitMonitor(lambda: cpu_wait.descendants(os.getpid()), is_confined=False)
    with open(control, "rb", buffering=0, closefd=False) as lines:
        while True:
            while monitor and not select.select([control], [], [], cpu_wait.SAMPLE_SECONDS)[0]:
                monitor.sample_if_due()
            if not (line := lines.readline()):
                return
            if line in _SIGNALS:
                processes.signal_descendants(os.getpid(), _SIGNALS[line])
            elif monitor:
                os.write(control, f"waited {monitor.waited_since(float(line))}\n".encode())
            else:
                seconds = cpu_wait.estimate_wait(float(line), _descendants)
                os.write(control, f"estimate {seconds}\n".encode())


def _descendants() -> list[int]:
    import psutil

    return [each.pid for each in psutil.Process().children(recursive=True)]


def _kill_descendants() -> None:
    processes.signal_descendants(os.getpid(), signal.SIGKILL)

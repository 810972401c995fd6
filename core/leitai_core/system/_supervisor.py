"""The parent process of one unsandboxed bot: writes its log, and kills all that it leaves running.

It is a separate process so that it can adopt the bot's orphans, and so that a bot that floods its
log cannot slow the referee. `spawner.py` gives its protocol. An outside engine has one too.
"""

import contextlib
import ctypes
import os
import resource
import select
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import NoReturn

from leitai_core.bot_log import drain
from leitai_core.system import cpu_wait, pausing, processes
from leitai_core.system.launch import CANNOT_RUN

assert sys.platform != "win32"

_PR_SET_CHILD_SUBREAPER = 36
_DRAIN_SECONDS = 2


def fork_supervised(
    control: int, log: int, *, is_timed: bool, afterwards: Callable[[], None] = lambda: None
) -> None:
    """Fork, and return only in the child, which is the bot. The parent supervises it, and exits."""
    os.setsid()
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    reading, writing = os.pipe()
    if bot := os.fork():
        os.close(writing)
        _supervise(bot, reading, control, log, is_timed)
        afterwards()
        os._exit(0)
    os.setpgid(0, 0)
    os.dup2(writing, 1)
    os.dup2(writing, 2)
    for file in (reading, writing, control, log):
        os.close(file)


def execute(command: list[str]) -> NoReturn:
    """Replace the child of `fork_supervised` with a program."""
    # Python ignores these signals, and the new program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    try:
        os.execvp(command[0], command)
    except OSError as error:
        cannot_run(command, error)


def cannot_run(command: list[str], error: OSError) -> NoReturn:
    os.write(2, os.fsencode(f"Cannot run {command[0]}: {error.strerror}.\n"))
    os._exit(CANNOT_RUN)


def _supervise(bot: int, output: int, control: int, log: int, is_timed: bool) -> None:
    signal.signal(signal.SIGTERM, lambda number, frame: _kill_descendants())
    draining = threading.Thread(target=drain, args=[output, log], daemon=True)
    draining.start()
    threading.Thread(target=_serve_then_kill, args=[control, bot, is_timed], daemon=True).start()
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


def _serve_then_kill(control: int, bot: int, is_timed: bool) -> None:
    with contextlib.suppress(OSError):
        _serve(control, bot, is_timed)
    _kill_descendants()


def _serve(control: int, bot: int, is_timed: bool) -> None:
    """Act on the runner's lines until it closes the socket."""
    monitor, stopped = None, list[int]()
    descendants: Callable[[], Iterable[int]] = _descendants
    if is_timed and cpu_wait.can_measure():
        descendants = partial(cpu_wait.descendants, os.getpid())
        monitor = cpu_wait.WaitMonitor(descendants, is_confined=False)
    for line in _lines(control, monitor):
        answer = "done"
        if line == b"pause":
            stopped = pausing.pause_tree(bot, descendants)
        elif line == b"resume":
            pausing.resume_tree(bot, stopped)
        else:
            since, answered_at = map(float, line.split())
            if monitor:
                answer = f"waited {monitor.waited_since(since, answered_at)}"
            else:
                seconds = 0 if answered_at else cpu_wait.estimate_wait(since, descendants)
                answer = f"estimate {seconds}"
        os.write(control, f"{answer}\n".encode())


def _lines(control: int, monitor: cpu_wait.WaitMonitor | None) -> Iterator[bytes]:
    """Yield the runner's lines, and keep the monitor's samples up to date between them."""
    unread = b""
    while True:
        if monitor:
            monitor.sample_if_due()
        if select.select([control], [], [], cpu_wait.SAMPLE_SECONDS if monitor else None)[0]:
            if not (data := os.read(control, 1 << 12)):
                return
            *lines, unread = (unread + data).split(b"\n")
            yield from lines


def _descendants() -> list[int]:
    import psutil

    return [each.pid for each in psutil.Process().children(recursive=True)]


def _kill_descendants() -> None:
    processes.signal_descendants(os.getpid(), signal.SIGKILL)

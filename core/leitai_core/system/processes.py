"""Starts and kills a process along with all that it starts, and passes files to it.

An exit code is negative, as in `subprocess`, for a process that a signal killed. On Windows the
only such code is `KILLED`.
"""

import contextlib
import os
import signal
import subprocess
import sys
from collections.abc import Callable, Sequence
from typing import Any, NoReturn

KILLED = -9

if sys.platform == "win32":
    import ctypes
    import msvcrt

    import psutil

    from leitai_core.system._windows import Job

    KILLED_FROM_OUTSIDE: tuple[int, ...] = (KILLED,)
    """The exit codes of a process that something else ended."""
    STARTUP_VARIABLES: tuple[str, ...] = (
        "SYSTEMROOT",
        "PROCESSOR_ARCHITECTURE",
        "PATH",
        "APPDATA",
        "PYTHONHOME",
        "PYTHONPATH",
    )
    """The environment variables that Python may need in order to start."""
    _CREATE_SUSPENDED = 0x4
    _FIRST_CRASH_STATUS = 0xC0000000
    _CRASHES = {0xC0000005: "access violation", 0xC00000FD: "stack overflow"}
    _own_jobs: list[Job] = []

    class ProcessTree:
        """A child process and its descendants, in a job object. None outlives this process."""

        def __init__(
            self,
            command: Sequence[str],
            *,
            files: Sequence[int] = (),
            gets_ctrl_c: bool = False,
            **options: Any,
        ) -> None:
            """The child inherits `files`: see `inheritable`. `options` are those of `Popen`."""
            self._job = Job()
            group = 0 if gets_ctrl_c else subprocess.CREATE_NEW_PROCESS_GROUP
            for handle in files:
                os.set_handle_inheritable(handle, True)
            self._root = subprocess.Popen(
                command,
                startupinfo=subprocess.STARTUPINFO(lpAttributeList={"handle_list": list(files)}),
                # Suspended, so that it starts nothing before it is in the job.
                creationflags=_CREATE_SUSPENDED | group,
                **options,
            )
            self.pid = self._root.pid
            try:
                self._job.add(self.pid)
                psutil.Process(self.pid).resume()
            except BaseException:
                self._root.kill()
                raise

        def wait(self, seconds: float | None = None) -> int:
            """Wait for the child itself, and return its exit code. May raise `TimeoutExpired`."""
            code = self._root.wait(seconds)
            return KILLED if ctypes.c_int32(code).value == KILLED else code

        def kill(self) -> None:
            self._job.kill(KILLED)

        def pids(self) -> list[int]:
            return self._job.pids()

        def set_paused(self, paused: bool) -> None:
            for pid in self.pids():
                with contextlib.suppress(psutil.Error):
                    psutil.Process(pid).suspend() if paused else psutil.Process(pid).resume()

        def usage(self) -> tuple[int, int]:
            """Return its CPU milliseconds and its peak memory in bytes, once it has exited."""
            return self._job.usage()

    def inheritable(descriptor: int) -> int:
        """Return the number by which a child knows a file."""
        return msvcrt.get_osfhandle(descriptor)

    def inherited(number: int) -> int:
        """Return a descriptor for the file to which the parent's `inheritable` gave that number."""
        return msvcrt.open_osfhandle(number, os.O_BINARY)

    def after_fork(callback: Callable[[], None]) -> None:
        """Have each process that is forked from this one call `callback` first. None is, here."""

    def describe_exit(code: int) -> str:
        """Return a clause for messages, such as "it exited with code 1"."""
        if code >= _FIRST_CRASH_STATUS:
            name = f" ({_CRASHES[code]})" if code in _CRASHES else ""
            return f"it crashed with status 0x{code:X}{name}"
        return "it was killed" if code < 0 else f"it exited with code {code}"

    def exit_as(code: int) -> NoReturn:
        """End this process in the way that another ended."""
        sys.exit(ctypes.c_int32(code).value)

    def limit_own_memory(limit_bytes: int) -> None:
        """Make this process's allocations fail past a limit, and have a crash leave no dump."""
        _own_jobs.append(Job(limit_bytes))
        _own_jobs[-1].add(os.getpid())


else:
    import resource

    KILLED_FROM_OUTSIDE = (KILLED, -signal.SIGTERM, -signal.SIGHUP)
    STARTUP_VARIABLES = (
        "HOME",
        "PYTHONHOME",
        "PYTHONPATH",
        "PYTHONPYCACHEPREFIX",
        "LD_LIBRARY_PATH",
    )

    class ProcessTree:
        """A child process, and those of its descendants that have not been orphaned."""

        def __init__(
            self,
            command: Sequence[str],
            *,
            files: Sequence[int] = (),
            gets_ctrl_c: bool = False,
            **options: Any,
        ) -> None:
            self._root = subprocess.Popen(
                command, pass_fds=files, start_new_session=not gets_ctrl_c, **options
            )
            self._has_own_group = not gets_ctrl_c
            self.pid = self._root.pid

        def wait(self, seconds: float | None = None) -> int:
            return self._root.wait(seconds)

        def kill(self) -> None:
            if self._root.returncode is not None:
                return
            if self._has_own_group:
                # macOS refuses to signal a group that holds only zombies.
                with contextlib.suppress(ProcessLookupError, PermissionError):
                    os.killpg(self.pid, signal.SIGKILL)
            else:
                signal_descendants(self.pid, signal.SIGKILL)
                self._root.kill()

    def inheritable(descriptor: int) -> int:
        return descriptor

    def inherited(number: int) -> int:
        return number

    def after_fork(callback: Callable[[], None]) -> None:
        os.register_at_fork(after_in_child=callback)

    def describe_exit(code: int) -> str:
        if code < 0:
            return f"it was killed by signal {-code} ({signal.strsignal(-code)})"
        return f"it exited with code {code}"

    def exit_as(code: int) -> NoReturn:
        if code < 0:
            with contextlib.suppress(OSError):
                signal.signal(-code, signal.SIG_DFL)
            os.kill(os.getpid(), -code)
        sys.exit(code)

    def limit_own_memory(limit_bytes: int) -> None:
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        if sys.platform == "linux":
            # A lower limit that the user has set stays.
            with contextlib.suppress(ValueError):
                resource.setrlimit(resource.RLIMIT_DATA, (limit_bytes, limit_bytes))

    def signal_descendants(pid: int, number: int) -> None:
        # Imported late: most supervisors never need it, and bots are forked from their server.
        import psutil

        with contextlib.suppress(psutil.NoSuchProcess):
            for process in psutil.Process(pid).children(recursive=True):
                with contextlib.suppress(psutil.NoSuchProcess):
                    process.send_signal(number)

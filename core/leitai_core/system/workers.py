"""What differs about the worker processes of `multiprocessing`."""

import contextlib
import signal
import sys
from collections.abc import Iterator

if sys.platform == "win32":
    from multiprocessing.connection import PipeConnection

    import win32api

    Connection = PipeConnection
    MAX_WORKERS = 60
    """How many workers' pipes can be waited for at once."""

    @contextlib.contextmanager
    def shielding_children() -> Iterator[None]:
        """Keep Ctrl-C from the workers that the block starts. Each must call `ignore_ctrl_c`."""
        win32api.SetConsoleCtrlHandler(None, True)  # type: ignore[arg-type]
        try:
            yield
        finally:
            win32api.SetConsoleCtrlHandler(None, False)  # type: ignore[arg-type]

    def ignore_ctrl_c() -> None:
        signal.signal(signal.SIGINT, signal.SIG_IGN)

else:
    from multiprocessing import connection, resource_tracker

    Connection = connection.Connection
    MAX_WORKERS = sys.maxsize

    @contextlib.contextmanager
    def shielding_children() -> Iterator[None]:
        # Starting the resource tracker unblocks SIGINT, so that comes first.
        resource_tracker.ensure_running()
        usual = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            yield
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, usual)

    def ignore_ctrl_c() -> None:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])

"""Signals all that a process has started. A warden uses it, so it imports little."""

import contextlib


def signal_descendants(pid: int, number: int) -> None:
    import psutil

    with contextlib.suppress(psutil.NoSuchProcess):
        for process in psutil.Process(pid).children(recursive=True):
            with contextlib.suppress(psutil.NoSuchProcess):
                process.send_signal(number)

"""Sends a signal to all the descendants of a process."""

import contextlib


def signal_descendants(pid: int, number: int) -> None:
    # Imported late: most supervisors never need it, and bots are forked from their server.
    import psutil

    with contextlib.suppress(psutil.NoSuchProcess):
        for process in psutil.Process(pid).children(recursive=True):
            with contextlib.suppress(psutil.NoSuchProcess):
                process.send_signal(number)

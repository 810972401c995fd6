"""Runs coroutines on the event loop that suits the system: uvloop, or a proactor on Windows."""

import sys

if sys.platform == "win32":
    import asyncio
    import contextlib
    import signal
    import threading
    from collections.abc import Coroutine
    from typing import Any, TypeVar

    _T = TypeVar("_T")

    class Loop(asyncio.ProactorEventLoop):
        def __init__(self) -> None:
            super().__init__()
            if threading.current_thread() is threading.main_thread():
                # A signal writes a byte only to wake the loop. If the socket is full, the loop
                # wakes anyway, so Python's warning would be a traceback about nothing.
                signal.set_wakeup_fd(signal.set_wakeup_fd(-1), warn_on_full_buffer=False)

        def call_soon_threadsafe(self, *arguments: Any, **options: Any) -> Any:  # type: ignore[override]
            """Drop a call that comes after the loop has closed.

            On this loop, gRPC's own thread delivers events so. An error would end that thread, and
            gRPC would then wait for it for ever when the process exits.
            """
            with contextlib.suppress(RuntimeError):
                return super().call_soon_threadsafe(*arguments, **options)

    def run(work: Coroutine[Any, Any, _T]) -> _T:
        with asyncio.Runner(loop_factory=Loop) as runner:
            return runner.run(work)

else:
    from uvloop import run

__all__ = ["run"]

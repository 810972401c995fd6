"""The signals that ask a command to stop, and how a process learns of them."""

import asyncio
import signal
import sys
from collections.abc import Callable
from types import FrameType

if sys.platform == "win32":
    STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGBREAK)

    def add_handler(number: int, handle: Callable[[int], None], arrivals: list[int]) -> None:
        """On a signal, append it to `arrivals` at once, and have the running loop call `handle`."""
        loop = asyncio.get_running_loop()

        def record(received: int, frame: FrameType | None) -> None:
            arrivals.append(received)
            loop.call_soon_threadsafe(handle, received)

        signal.signal(number, record)

else:
    STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)

    def add_handler(number: int, handle: Callable[[int], None], arrivals: list[int]) -> None:
        asyncio.get_running_loop().add_signal_handler(number, handle, number)
        loops_own = signal.getsignal(number)
        assert callable(loops_own)

        def record(received: int, frame: FrameType | None) -> None:
            arrivals.append(received)
            loops_own(received, frame)

        signal.signal(number, record)
        # Restart interrupted system calls, as the loop's own handler did.
        signal.siginterrupt(number, False)

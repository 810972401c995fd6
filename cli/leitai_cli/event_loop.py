"""Runs a command's coroutine, and cancels it cleanly when a signal arrives."""

import asyncio
import signal
import sys
from collections.abc import Callable, Coroutine
from typing import Any, TypeVar

from leitai_core.system import event_loop
from leitai_core.system.signals import STOP_SIGNALS, add_handler

_T = TypeVar("_T")


def run(
    work: Coroutine[Any, Any, _T],
    *,
    stopping_is_success: bool = False,
    on_sigterm: Callable[[], bool] = lambda: False,
) -> _T:
    """Run `work` to its end. The first signal cancels it, and a second kills the process.

    SIGTERM first calls `on_sigterm`, and cancels nothing if that returns True.
    """
    received: list[int] = []
    pending: list[int] = []
    handlers = {number: signal.getsignal(number) for number in STOP_SIGNALS}

    async def until_signalled() -> _T:
        task = asyncio.current_task()
        assert task is not None

        def stop(number: int) -> None:
            if task.done():
                return
            pending.clear()
            if number == signal.SIGTERM and on_sigterm():
                return
            received.append(number)
            for each in STOP_SIGNALS:
                signal.signal(each, signal.SIG_DFL)
            task.cancel()

        for number in STOP_SIGNALS:
            # A signal that is ignored, as under nohup, stays so.
            if handlers[number] is not signal.SIG_IGN:
                add_handler(number, stop, pending)
        return await work

    try:
        return event_loop.run(until_signalled())
    except asyncio.CancelledError:
        raise SystemExit(0 if stopping_is_success else 128 + received[0]) from None
    finally:
        # The loop leaves its handlers in place, and they would swallow every later signal.
        if not received:
            for number, handler in handlers.items():
                signal.signal(number, handler)
            # The work ended before the loop handled this signal, so pass it on.
            if pending:
                signal.raise_signal(pending[0])


def exit_on_signals() -> None:
    """Turn signals into SystemExit, so that code with no event loop cleans up as it unwinds."""
    for number in STOP_SIGNALS:
        if signal.getsignal(number) is not signal.SIG_IGN:
            signal.signal(number, lambda received, frame: sys.exit(128 + received))

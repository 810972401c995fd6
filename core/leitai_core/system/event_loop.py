"""Runs coroutines on the event loop that suits the system: uvloop, or a proactor on Windows."""

import sys

if sys.platform == "win32":
    import asyncio
    import contextlib
    from collections.abc import Coroutine
    from typing import Any, TypeVar

    _T = TypeVar("_T")

    class Loop(asyncio.ProactorEventLoop):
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

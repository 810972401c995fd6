"""A lock on a file, which excludes other tasks and other processes."""

import asyncio
import contextlib
import os
from collections.abc import AsyncIterator
from pathlib import Path

from leitai_core.system.files import try_lock

_POLL_SECONDS = 0.05


@contextlib.asynccontextmanager
async def locked(path: Path) -> AsyncIterator[None]:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("ab") as lock:
        # Its time tells a clean-up that it is in use.
        os.utime(path)
        # Polled, since a thread that was blocked on it could not be cancelled.
        while not try_lock(lock):  # noqa: ASYNC110
            await asyncio.sleep(_POLL_SECONDS)
        yield

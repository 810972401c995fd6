"""What a service finishes, when it is asked to stop, before it does."""

import asyncio
from collections.abc import Awaitable, Callable


class Drain:
    def __init__(self) -> None:
        self._parts: list[Callable[[], Awaitable[object]]] = []

    def add(self, part: Callable[[], Awaitable[object]]) -> None:
        """It takes no new work, and returns once the old is done. It may be cancelled."""
        self._parts.append(part)

    async def finish(self) -> None:
        await asyncio.gather(*(part() for part in self._parts))

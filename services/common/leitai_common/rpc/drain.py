"""Graceful shutdown: collects the work that a service must finish before it stops."""

import asyncio
from collections.abc import Awaitable, Callable


class Drain:
    def __init__(self) -> None:
        self._steps: list[Callable[[], Awaitable[object]]] = []

    def add(self, step: Callable[[], Awaitable[object]]) -> None:
        """Add a step that refuses new work, and waits for current work. It may be cancelled."""
        self._steps.append(step)

    async def finish(self) -> None:
        await asyncio.gather(*(step() for step in self._steps))

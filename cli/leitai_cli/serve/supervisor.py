"""Runs a service as a child process, and restarts it if it dies."""

import asyncio
import contextlib
import json
import sys
from collections.abc import Mapping
from typing import Self
from urllib.parse import urlsplit

from leitai_cli.output import say

_STOP_SECONDS = 20
_RESTART_SECONDS, _LONGEST_RESTART_SECONDS = 1, 60


class StartError(Exception):
    """A service exited before it was ready. It has already printed the reason."""

    def __init__(self, code: int) -> None:
        self.code = code


class ChildService:
    """A `leitai serve NAME` process, which is stopped when the `async with` block ends."""

    def __init__(
        self, name: str, flags: Mapping[str, object], variables: Mapping[str, str]
    ) -> None:
        self.name = name
        self.ready: dict[str, str] = {}
        """The addresses that it printed when it first started."""
        self._flags = dict(flags)
        self._variables = variables
        self._process: asyncio.subprocess.Process | None = None

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        if (process := self._process) and process.stdin:
            process.stdin.close()
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(process.wait(), _STOP_SECONDS)
            if process.returncode is None:
                process.kill()
                await process.wait()

    async def start(self, *first_time_only: str) -> None:
        self.ready = await self._start(*first_time_only)
        # The other services have this address, so a restart must use the same port.
        if address := self.ready.get("site") or self.ready.get("control"):
            self._flags.setdefault("metrics-port", 0 if self._flags["port"] == 0 else None)
            self._flags["port"] = self._flags["port"] or _port_of(address)

    async def keep_running(self) -> None:
        pause = _RESTART_SECONDS
        while self._process:
            code = await self._process.wait()
            say(f"warning: the {self.name} service ended with code {code}. It starts again.")
            await asyncio.sleep(pause)
            try:
                await self._start()
                pause = _RESTART_SECONDS
            except StartError:
                pause = min(2 * pause, _LONGEST_RESTART_SECONDS)

    async def _start(self, *more: str) -> dict[str, str]:
        flags = [f"--{name}={value}" for name, value in self._flags.items() if value is not None]
        self._process = process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", "leitai_cli.serve.child_process", "serve", self.name),
            *(*flags, *more, "--json"),
            env=self._variables,
            stdin=asyncio.subprocess.PIPE,
            stdout=asyncio.subprocess.PIPE,
            # Shielded from Ctrl-C, so that the services can be stopped in order.
            start_new_session=True,
        )
        assert process.stdout is not None
        if not (line := await process.stdout.readline()):
            raise StartError(await process.wait())
        ready: dict[str, str] = json.loads(line)
        return ready


def _port_of(address: str) -> int | None:
    return urlsplit(address if "//" in address else f"//{address}").port

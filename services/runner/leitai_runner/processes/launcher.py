"""Starts unsandboxed bots through fork servers (see `fork_server.py`), which it owns."""

import asyncio
import dataclasses
import json
import socket
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from typing import Self

from leitai_runner.bots.program import PLAYER, STDIO, Program
from leitai_runner.processes.environment import environment


class Launcher:
    """Keeps a fork server for Python bots, one for JSON-lines bots, and one for all others.

    Each starts on first use. They are separate because a bot's peak memory includes what its
    server had imported. Every bot must have exited before the `async with` block ends.
    """

    def __init__(self) -> None:
        self._servers: dict[str | None, _ForkServer] = {}

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *exception: object) -> None:
        exits = [server.close() for server in self._servers.values()]
        await asyncio.shield(asyncio.gather(*exits))

    def warm_up(self, program: Program) -> None:
        """Start the server that `program` will need. None of the bot's own code runs yet."""
        self._server_for(program)

    async def launch(
        self, program: Program, variables: Mapping[str, str], control: int, log: int
    ) -> None:
        """Start a bot with extra `variables`, under a supervisor that gets these two files.

        Raises `OSError` if the fork server fails.
        """
        request = {
            "command": program.command,
            "environment": {**environment(program), **variables},
            "folder": program.folder and str(program.folder),
        }
        # It goes in a file so that only the bot, and not the server, has it in memory.
        with tempfile.TemporaryFile() as file:
            file.write(json.dumps(request).encode())
            file.seek(0)
            await self._server_for(program).fork([control, log, file.fileno()])

    def _server_for(self, program: Program) -> "_ForkServer":
        module = _preloaded_module(program)
        if module not in self._servers or self._servers[module].has_died():
            variables = environment(dataclasses.replace(program, folder=None))
            self._servers[module] = _ForkServer(module, variables)
        return self._servers[module]


def _preloaded_module(program: Program) -> str | None:
    """Return the module of Leitai's that the command runs, if a server may import it first."""
    # On macOS, system libraries may crash in a process that has forked and not called exec.
    if sys.platform == "linux":
        for arguments in (PLAYER, STDIO):
            if program.command[: 1 + len(arguments)] == [sys.executable, *arguments]:
                return arguments[-1]
    return None


class _ForkServer:
    def __init__(self, module: str | None, variables: Mapping[str, str]) -> None:
        self._lock = asyncio.Lock()
        self._socket, theirs = socket.socketpair()
        self._socket.setblocking(False)
        command = [sys.executable, "-P", "-m", "leitai_runner.processes.fork_server"]
        with theirs:
            self._process = subprocess.Popen(
                [*command, str(theirs.fileno()), *([module] if module else [])],
                env=variables,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                # Keeps Ctrl-C from reaching it.
                start_new_session=True,
            )

    def has_died(self) -> bool:
        if self._process.poll() is not None:
            self._socket.close()
        return self._process.returncode is not None

    async def fork(self, files: list[int]) -> None:
        """Send the files of one request, and wait until the server has forked."""
        async with self._lock:
            socket.send_fds(self._socket, [b"\0"], files)
            if not await asyncio.get_running_loop().sock_recv(self._socket, 1):
                raise ConnectionError("The fork server has exited")

    def close(self) -> asyncio.Future[int]:
        """Tell it to exit. It is waited for even if the caller is cancelled."""
        self._socket.close()
        return asyncio.get_running_loop().run_in_executor(None, self._process.wait)

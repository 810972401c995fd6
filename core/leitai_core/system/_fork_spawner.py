"""Unix's `Spawner`: starts bots through fork servers (see `_fork_server.py`), which it owns."""

import asyncio
import json
import socket
import subprocess
import sys
import tempfile
from collections.abc import Callable, Mapping

from leitai_core.system.launch import Launch

assert sys.platform != "win32"

# On macOS, system libraries may crash in a process that has forked and not called exec.
_PRELOADS = sys.platform == "linux"


class Spawner:
    """Keeps a fork server for each module that is preloaded, and one for all other commands.

    They are separate because a bot's peak memory includes what its server had imported.
    """

    def __init__(self) -> None:
        self._servers: dict[str | None, _ForkServer] = {}

    def warm_up(self, module: str | None, variables: Callable[[], Mapping[str, str]]) -> None:
        """Get ready for launches with that `module`. Call it before each `spawn`."""
        module = module if _PRELOADS else None
        if module not in self._servers or self._servers[module].has_died():
            self._servers[module] = _ForkServer(module, variables())

    async def spawn(self, launch: Launch, control: socket.socket, log: int) -> None:
        """Start a bot, whose supervisor gets copies of the two files. May raise `OSError`."""
        request = {
            "command": launch.command,
            "environment": launch.variables,
            "is_timed": launch.is_timed,
            "folder": launch.folder and str(launch.folder),
        }
        server = self._servers[launch.module if _PRELOADS else None]
        # It goes in a file so that only the bot, and not the server, has it in memory.
        with tempfile.TemporaryFile() as file:
            file.write(json.dumps(request).encode())
            file.seek(0)
            await server.fork([control.fileno(), log, file.fileno()])

    async def close(self) -> None:
        """Wait until every supervisor has gone. Their bots must have exited."""
        exits = [server.close() for server in self._servers.values()]
        await asyncio.shield(asyncio.gather(*exits))


class _ForkServer:
    def __init__(self, module: str | None, variables: Mapping[str, str]) -> None:
        self._lock = asyncio.Lock()
        self._socket, theirs = socket.socketpair()
        self._socket.setblocking(False)
        command = [sys.executable, "-P", "-m", "leitai_core.system._fork_server"]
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

"""A two-way stream of bytes between an event loop and a child process, which inherits its end."""

import contextlib
import sys
from collections.abc import AsyncIterator
from typing import IO, TYPE_CHECKING

if TYPE_CHECKING:
    import asyncio

    _Opened = tuple[asyncio.StreamReader, asyncio.StreamWriter, int]

if sys.platform == "win32":
    import os
    import secrets
    import time

    from leitai_core.system.processes import inherited

    _BUFFER_BYTES = 1 << 16

    @contextlib.asynccontextmanager
    async def new_channel() -> AsyncIterator["_Opened"]:
        """Yield the parent's end, which stays open, and the child's number, for the block only.

        This is a named pipe, since Windows does not promise that an inherited socket works.
        """
        import asyncio

        import win32pipe

        name, loop = rf"\\.\pipe\leitai-{secrets.token_hex(16)}", asyncio.get_running_loop()
        assert isinstance(loop, asyncio.ProactorEventLoop)
        duplex, local = win32pipe.PIPE_ACCESS_DUPLEX, win32pipe.PIPE_REJECT_REMOTE_CLIENTS
        theirs = win32pipe.CreateNamedPipe(
            name, duplex, local, 1, _BUFFER_BYTES, _BUFFER_BYTES, 0, None
        )
        with contextlib.closing(theirs):
            protocol = asyncio.StreamReaderProtocol(reader := asyncio.StreamReader())
            transport, _ = await loop.create_pipe_connection(lambda: protocol, name)
            yield reader, asyncio.StreamWriter(transport, protocol, reader, loop), int(theirs)

    class ChildsEnd:
        def __init__(self, number: int) -> None:
            descriptor = inherited(number)
            self.input: IO[bytes] = os.fdopen(descriptor, "rb")
            self._output = os.fdopen(descriptor, "wb", closefd=False)

        def send(self, data: bytes) -> None:
            self._output.write(data)
            self._output.flush()

        def has_parent_gone(self, seconds: float) -> bool:
            """Wait up to that long for it. Here, the child's job object ends the child first."""
            time.sleep(seconds)
            return False

else:
    import select
    import socket

    @contextlib.asynccontextmanager
    async def new_channel() -> AsyncIterator["_Opened"]:
        # Imported late, since the child has no use for it.
        import asyncio

        ours, theirs = socket.socketpair()
        with theirs:
            yield *(await asyncio.open_unix_connection(sock=ours)), theirs.fileno()

    class ChildsEnd:
        def __init__(self, number: int) -> None:
            self._socket = socket.socket(fileno=number)
            self.input: IO[bytes] = self._socket.makefile("rb")

        def send(self, data: bytes) -> None:
            self._socket.sendall(data)

        def has_parent_gone(self, seconds: float) -> bool:
            hang_up = select.poll()
            hang_up.register(self._socket, select.POLLHUP)
            return bool(hang_up.poll(seconds * 1000))

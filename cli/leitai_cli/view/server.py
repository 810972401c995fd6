"""Shows a page in the user's browser, and feeds it a live match's record."""

import asyncio
import contextlib
import logging
import secrets
import threading
import webbrowser
from collections.abc import AsyncIterator
from http import HTTPStatus

from websockets import ConnectionClosed, Request, Response
from websockets.asyncio.server import ServerConnection, serve

from leitai_cli.output import say
from leitai_common.rpc.server import LOOPBACK, cannot_listen

_SILENT = logging.Logger("websockets", logging.CRITICAL)


class Screen:
    def __init__(self, page: str) -> None:
        self._page = page
        # The page holds the seed and every view, so other users and other sites must not find it.
        self.path = f"/{secrets.token_urlsafe(16)}/"
        self._lines: list[bytes] = []
        self._unfinished = b""
        self._ending = ""
        self._news = asyncio.Event()

    def add_record(self, chunk: bytes) -> None:
        *whole, self._unfinished = (self._unfinished + chunk).split(b"\n")
        self._lines += whole
        self._wake()

    def end(self, page: str) -> None:
        """A page that was sent no record is told to load the new one."""
        self._page, self._ending = page, "ended" if self._lines else "reload"
        self._wake()

    def respond(self, connection: ServerConnection, request: Request) -> Response | None:
        if request.path == f"{self.path}live":
            return None
        if request.path != self.path:
            return connection.respond(HTTPStatus.NOT_FOUND, "Open the address that was printed.\n")
        response = connection.respond(HTTPStatus.OK, self._page)
        del response.headers["Content-Type"]
        response.headers["Content-Type"] = "text/html; charset=utf-8"
        return response

    async def feed(self, connection: ServerConnection) -> None:
        sent = 0
        with contextlib.suppress(ConnectionClosed):
            while sent < len(self._lines) or not self._ending:
                if sent == len(self._lines):
                    await self._news.wait()
                else:
                    await connection.send(self._lines[sent], text=True)
                    sent += 1
            await connection.close(reason=self._ending)

    def stop(self) -> None:
        self._ending = self._ending or "stopped"
        self._wake()

    def _wake(self) -> None:
        self._news.set()
        self._news.clear()


@contextlib.asynccontextmanager
async def showing(page: str, port: int = 0, *, opens: bool = True) -> AsyncIterator[Screen]:
    screen = Screen(page)
    try:
        server = await serve(
            screen.feed,
            LOOPBACK,
            port,
            process_request=screen.respond,
            compression=None,
            # Browsers open spare connections that say nothing, and stopping waits for them.
            open_timeout=2,
            close_timeout=1,
            logger=_SILENT,
        )
    except OSError:
        raise cannot_listen(LOOPBACK, port) from None
    async with server:
        url = f"http://{LOOPBACK}:{next(iter(server.sockets)).getsockname()[1]}{screen.path}"
        say(f"Watch it at {url}")
        if opens:
            # Some browsers return only when they are closed.
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
        try:
            yield screen
        finally:
            screen.stop()


async def until_stopped() -> None:
    say("Press Ctrl-C when you have seen enough.")
    with contextlib.suppress(asyncio.CancelledError):
        await asyncio.Future()

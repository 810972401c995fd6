"""Serves the viewer's page on loopback, opens it in the browser, and streams a live match to it."""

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
from leitai_common.rpc.addresses import LOOPBACK, cannot_listen

_SILENT = logging.Logger("websockets", logging.CRITICAL)


class PageServer:
    """Serves one page over HTTP, and the match's record over a WebSocket."""

    def __init__(self, page: str) -> None:
        self._page = page
        # The page holds the seed and every view, so other users and other sites must not find it.
        self.path = f"/{secrets.token_urlsafe(16)}/"
        self._lines: list[bytes] = []
        self._partial_line = b""
        self._close_reason = ""
        self._changed = asyncio.Event()

    def add_record(self, chunk: bytes) -> None:
        *complete, self._partial_line = (self._partial_line + chunk).split(b"\n")
        self._lines += complete
        self._wake()

    def end(self, page: str) -> None:
        """Replace the page with the final one. A browser that got no record is told to reload."""
        self._page, self._close_reason = page, "ended" if self._lines else "reload"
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
            while sent < len(self._lines) or not self._close_reason:
                if sent == len(self._lines):
                    await self._changed.wait()
                else:
                    await connection.send(self._lines[sent], text=True)
                    sent += 1
            await connection.close(reason=self._close_reason)

    def stop(self) -> None:
        self._close_reason = self._close_reason or "stopped"
        self._wake()

    def _wake(self) -> None:
        self._changed.set()
        self._changed.clear()


@contextlib.asynccontextmanager
async def serve_page(page: str, port: int = 0, *, opens: bool = True) -> AsyncIterator[PageServer]:
    server = PageServer(page)
    try:
        listener = await serve(
            server.feed,
            LOOPBACK,
            port,
            process_request=server.respond,
            compression=None,
            # Browsers open spare connections that stay idle, and shutdown waits for them.
            open_timeout=2,
            close_timeout=1,
            logger=_SILENT,
        )
    except OSError:
        raise cannot_listen(LOOPBACK, port) from None
    async with listener:
        url = f"http://{LOOPBACK}:{next(iter(listener.sockets)).getsockname()[1]}{server.path}"
        say(f"Watch it at {url}")
        if opens:
            # Some browsers return only when they are closed.
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()
        try:
            yield server
        finally:
            server.stop()


async def until_stopped() -> None:
    say("Press Ctrl-C when you have seen enough.")
    with contextlib.suppress(asyncio.CancelledError):
        await asyncio.Future()

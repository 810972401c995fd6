"""Serves the viewer's page on loopback, opens it in the browser, and streams a live match to it."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Mapping

import msgspec
from websockets import ConnectionClosed, Request, Response
from websockets.asyncio.server import ServerConnection

from leitai_cli.output import say
from leitai_cli.view import loopback


class PageServer:
    """Serves one page over HTTP, and the match's record over a WebSocket."""

    def __init__(self, page: str) -> None:
        self._page = page
        # The page holds the seed and every view, so other users and other sites must not find it.
        self.path = loopback.secret_path()
        self._lines: list[bytes] = []
        self._partial_line = b""
        self._news = b""
        self._close_reason = ""
        self._changed = asyncio.Event()

    def add_record(self, chunk: bytes) -> None:
        *complete, self._partial_line = (self._partial_line + chunk).split(b"\n")
        self._lines += complete
        self._wake()

    def end(self, page: str, news: Mapping[str, str]) -> None:
        """Replace the page with the final one, and send open pages the `replay` or a `warning`.

        A live page that got no record is told to reload.
        """
        self._news = msgspec.json.encode(news)
        self._page, self._close_reason = page, "ended" if self._lines else "reload"
        self._wake()

    def respond(self, connection: ServerConnection, request: Request) -> Response | None:
        if request.path == f"{self.path}live":
            return None
        if request.path != self.path:
            return loopback.not_found(connection)
        return loopback.html_response(connection, self._page)

    async def feed(self, connection: ServerConnection) -> None:
        sent = 0
        with contextlib.suppress(ConnectionClosed):
            while sent < len(self._lines) or not self._close_reason:
                if sent == len(self._lines):
                    await self._changed.wait()
                else:
                    await connection.send(self._lines[sent], text=True)
                    sent += 1
            if self._news:
                await connection.send(self._news)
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
    async with loopback.listen(server.respond, server.feed, port) as origin:
        say(f"Watch it at {origin}{server.path}")
        if opens:
            loopback.open_in_browser(origin + server.path)
        try:
            yield server
        finally:
            server.stop()


async def until_stopped() -> None:
    say("Press Ctrl-C when you have seen enough.")
    with contextlib.suppress(asyncio.CancelledError):
        await asyncio.Future()

"""Serves pages and their WebSockets to the browser on this computer, and to nobody else."""

import contextlib
import logging
import secrets
import threading
import webbrowser
from collections.abc import AsyncIterator, Awaitable, Callable
from http import HTTPStatus

from websockets import Request, Response
from websockets.asyncio.server import ServerConnection, serve

from leitai_common.rpc.addresses import LOOPBACK, cannot_listen

_OWN_NAMES = (LOOPBACK, "localhost")
_SILENT = logging.Logger("websockets", logging.CRITICAL)


def secret_path() -> str:
    """Return a path that other users of this computer, and other sites, cannot guess."""
    return f"/{secrets.token_urlsafe(16)}/"


@contextlib.asynccontextmanager
async def listen(
    respond: Callable[[ServerConnection, Request], Response | None],
    handle: Callable[[ServerConnection], Awaitable[None]],
    port: int = 0,
) -> AsyncIterator[str]:
    """Yield the server's origin. `handle` gets each request that `respond` returns None for."""

    def check(connection: ServerConnection, request: Request) -> Response | None:
        if _is_own(request):
            return respond(connection, request)
        return connection.respond(HTTPStatus.FORBIDDEN, "Open the address that was printed.\n")

    try:
        server = await serve(
            handle,
            LOOPBACK,
            port,
            process_request=check,
            compression=None,
            # Browsers open spare connections that stay idle, and shutdown waits for them.
            open_timeout=2,
            close_timeout=1,
            # A phone or a laptop that sleeps answers no ping, and its page should live on.
            ping_interval=None,
            logger=_SILENT,
        )
    except OSError:
        raise cannot_listen(LOOPBACK, port) from None
    async with server:
        yield f"http://{LOOPBACK}:{next(iter(server.sockets)).getsockname()[1]}"


def html_response(connection: ServerConnection, page: str) -> Response:
    response = connection.respond(HTTPStatus.OK, page)
    del response.headers["Content-Type"]
    response.headers["Content-Type"] = "text/html; charset=utf-8"
    return response


def not_found(connection: ServerConnection) -> Response:
    return connection.respond(HTTPStatus.NOT_FOUND, "Open the address that was printed.\n")


def open_in_browser(url: str) -> None:
    # Some browsers return only when they are closed.
    threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()


def _is_own(request: Request) -> bool:
    """Refuse another site's page, even one whose name resolves to loopback.

    The port may be any, since the user may have forwarded it.
    """
    hosts, origins = request.headers.get_all("Host"), request.headers.get_all("Origin")
    is_own_host = len(hosts) == 1 and hosts[0].partition(":")[0] in _OWN_NAMES
    return is_own_host and origins in ([], [f"http://{hosts[0]}"])

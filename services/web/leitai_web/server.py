"""Runs the site on uvicorn, with graceful draining and a timeout for stalled connections."""

import asyncio
import contextlib
import socket
import time
from collections.abc import AsyncIterator, Iterator

import uvicorn
from uvicorn.protocols.http.h11_impl import H11Protocol

from leitai_common.rpc.addresses import cannot_listen, join_address
from leitai_common.rpc.client import Peer
from leitai_common.rpc.drain import Drain
from leitai_common.rpc.registry_client import RegistryClient
from leitai_common.rpc.server import Tls
from leitai_core.game.actions import MAX_MESSAGE_BYTES
from leitai_web import bodies
from leitai_web.app import application
from leitai_web.clients.ladder import LadderStubs
from leitai_web.clients.registry import GameCatalogue
from leitai_web.context import AppState
from leitai_web.files.distribution import Distribution, PackageBuilder
from leitai_web.settings import Settings
from leitai_web.throttle import Throttle

_STOP_SECONDS = 2
_TICKS_PER_SWEEP = 10
_POLL_SECONDS = 0.1


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config) -> None:
        super().__init__(config)
        self.servers = []
        self._idle_since: dict[tuple[H11Protocol, object], float] = {}

    async def on_tick(self, counter: int) -> bool:
        if counter % _TICKS_PER_SWEEP == 0:
            self._close_idle_connections()
        return await super().on_tick(counter)

    async def finish_requests(self) -> None:
        """Stop listening, and wait for the open requests. A seat's page reconnects elsewhere.

        Uvicorn's own shutdown is not used, because its time limit cannot be cut short.
        """
        for listening in self.servers:
            listening.close()
        while connections := list(self.server_state.connections):
            for each in connections:
                each.shutdown()
            await asyncio.sleep(_POLL_SECONDS)

    def _close_idle_connections(self) -> None:
        """Close connections that stall in a request's headers, or in the body of a refused request.

        Uvicorn has no setting for this: `timeout_keep_alive` starts only after a response, and any
        byte cancels it.
        """
        now = time.monotonic()
        idle = [
            (each, each.cycle)
            for each in self.server_state.connections
            if isinstance(each, H11Protocol) and (not each.cycle or each.cycle.response_complete)
        ]
        self._idle_since = {each: self._idle_since.get(each, now) for each in idle}
        for (connection, _), since in self._idle_since.items():
            if now - since > bodies.SILENCE_SECONDS:
                connection.transport.close()

    @contextlib.contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Leave signals to the command that runs the server."""
        yield


@contextlib.asynccontextmanager
async def serve_web(
    ladder: Peer,
    registry: Peer,
    settings: Settings,
    *,
    bind: str,
    port: int,
    tls: Tls | None = None,
    drain: Drain | None = None,
    package_builder: PackageBuilder | None = None,
) -> AsyncIterator[str]:
    """Serve until the block ends, and yield the site's URL. Port 0 takes any free port."""
    games = GameCatalogue(RegistryClient(registry))
    distribution = Distribution(games, package_builder)
    app = AppState(settings, LadderStubs(ladder), games, Throttle(settings.rates), distribution)
    config = uvicorn.Config(
        application(app),
        lifespan="off",
        http=H11Protocol,
        ws="websockets-sansio",
        ws_max_size=MAX_MESSAGE_BYTES,
        log_config=None,
        log_level="warning",
        # URLs can hold codes that set a password.
        access_log=False,
        server_header=False,
        proxy_headers=bool(settings.proxies),
        forwarded_allow_ips=list(settings.proxies),
        timeout_graceful_shutdown=_STOP_SECONDS,
    )
    config.load()
    config.ssl = tls.context() if tls else None
    try:
        family = socket.AF_INET6 if ":" in bind else socket.AF_INET
        listener = socket.create_server((bind, port), family=family)
    except OSError:
        raise cannot_listen(bind, port) from None
    with listener:
        # Otherwise a page's body would wait for the acknowledgement of its headers.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        url = f"{'https' if tls else 'http'}://{join_address(bind, listener.getsockname()[1])}"
        server = _Server(config)
        serving = asyncio.create_task(server.serve([listener]))
        if drain:
            drain.add(server.finish_requests)
        try:
            yield url
        finally:
            server.should_exit = True
            await serving

"""A stateless proxy that routes each remote bot to the referee that sealed its ticket."""

import asyncio
import contextlib
import logging
import socket
from collections.abc import AsyncIterator, Callable
from functools import partial

import grpc
from prometheus_client import Gauge

from leitai_common.rpc.addresses import join_address
from leitai_common.rpc.seat_link import DirectLink, Link, LinkError
from leitai_common.rpc.seat_proxy import SeatProxy
from leitai_common.rpc.tickets import Seal
from leitai_core.errors import LeitaiError

MAX_SEATS = 1000
_RESOLVE_SECONDS = 1
_SEATS = Gauge("leitai_door_seats", "Bots that are connected through this door now.")
_log = logging.getLogger(__name__)


class Door(SeatProxy):
    """A seat proxy that dials only the operator's referees, and only for sealed tickets."""

    def __init__(self, referees: list[str], seal: Seal) -> None:
        super().__init__()
        self._resolved: dict[tuple[str, int], set[str]] = {_split(each): set() for each in referees}
        self._addresses: list[str] = []
        self._seal = seal
        _SEATS.set_function(lambda: len(self._connected))

    @contextlib.asynccontextmanager
    async def resolving_referees(self) -> AsyncIterator[None]:
        """Resolve the referees' names now, and again every second until the block ends."""

        async def keep_resolving() -> None:
            while True:
                await asyncio.sleep(_RESOLVE_SECONDS)
                await self._resolve()

        await self._resolve()
        resolving = asyncio.create_task(keep_resolving())
        try:
            yield
        finally:
            resolving.cancel()

    async def _resolve(self) -> None:
        loop = asyncio.get_running_loop()
        for host, port in self._resolved:
            # While a name cannot be resolved, keep its last addresses.
            with contextlib.suppress(OSError):
                answers = await loop.getaddrinfo(host, port, type=socket.SOCK_STREAM)
                self._resolved[host, port] = {str(each[-1][0]) for each in answers}
        addresses = sorted(
            join_address(each, port)
            for (host, port), found in self._resolved.items()
            for each in {host, *found}
        )
        if addresses != self._addresses:
            _log.info("the referees are at %s", ", ".join(addresses))
        self._addresses = addresses

    def _find_dialer(self, ticket: str) -> Callable[[], Link] | None:
        address = next((each for each in self._addresses if self._seal.verify(ticket, each)), None)
        return partial(self._dial, ticket, address) if address else None

    def _dial(self, ticket: str, address: str) -> Link:
        if len(self._connected) >= MAX_SEATS and ticket not in self._connected:
            raise LinkError(grpc.StatusCode.UNAVAILABLE, "This door is full. Try again.")
        return DirectLink(address)


def _split(address: str) -> tuple[str, int]:
    host, _, port = address.rpartition(":")
    if not (host and port.isdecimal() and int(port) < 1 << 16) or "/" in host:
        message = f"Give the referees' bot listeners as HOST:PORT, not as {address!r}."
        raise LeitaiError("BAD_ADDRESS", message)
    return host.strip("[]"), int(port)

"""A door to the seats of several referees. It keeps nothing, so there may be any number."""

import asyncio
import contextlib
import logging
import socket
from collections.abc import AsyncIterator, Callable
from functools import partial

import grpc
from prometheus_client import Gauge

from leitai_common.rpc.seat_link import DirectLink, Link, LinkError
from leitai_common.rpc.seat_proxy import Door
from leitai_common.rpc.server import join_address
from leitai_common.rpc.tickets import Seal
from leitai_core.errors import LeitaiError

MAX_SEATS = 1000
_LOOK_UP_SECONDS = 1
_SEATS = Gauge("leitai_door_seats", "Bots that are connected through this door now.")
_log = logging.getLogger(__name__)


class PublicDoor(Door):
    """It dials only the referees that its operator named, and only for a ticket with their seal."""

    def __init__(self, referees: list[str], seal: Seal) -> None:
        super().__init__()
        self._found: dict[tuple[str, int], set[str]] = {_split(each): set() for each in referees}
        self._addresses: list[str] = []
        self._seal = seal
        _SEATS.set_function(lambda: len(self._inside))

    @contextlib.asynccontextmanager
    async def finding_referees(self) -> AsyncIterator[None]:
        async def keep_looking() -> None:
            while True:
                await asyncio.sleep(_LOOK_UP_SECONDS)
                await self._look_up()

        await self._look_up()
        looking = asyncio.create_task(keep_looking())
        try:
            yield
        finally:
            looking.cancel()

    async def _look_up(self) -> None:
        loop = asyncio.get_running_loop()
        for host, port in self._found:
            # While a name cannot be looked up, its last answer stands.
            with contextlib.suppress(OSError):
                answers = await loop.getaddrinfo(host, port, type=socket.SOCK_STREAM)
                self._found[host, port] = {str(each[-1][0]) for each in answers}
        addresses = sorted(
            join_address(each, port)
            for (host, port), found in self._found.items()
            for each in {host, *found}
        )
        if addresses != self._addresses:
            _log.info("the referees are at %s", ", ".join(addresses))
        self._addresses = addresses

    def _way_to(self, ticket: str) -> Callable[[], Link] | None:
        address = next((each for each in self._addresses if self._seal.fits(ticket, each)), None)
        return partial(self._dial, ticket, address) if address else None

    def _dial(self, ticket: str, address: str) -> Link:
        if len(self._inside) >= MAX_SEATS and ticket not in self._inside:
            raise LinkError(grpc.StatusCode.UNAVAILABLE, "This door is full. Try again.")
        return DirectLink(address)


def _split(address: str) -> tuple[str, int]:
    host, _, port = address.rpartition(":")
    if not (host and port.isdecimal() and int(port) < 1 << 16) or "/" in host:
        message = f"Give the referees' bot listeners as HOST:PORT, not as {address!r}."
        raise LeitaiError("BAD_ADDRESS", message)
    return host.strip("[]"), int(port)

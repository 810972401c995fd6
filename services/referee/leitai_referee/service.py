"""Serves a referee over gRPC, with one listener for opening matches and one for bots."""

import contextlib
from collections.abc import AsyncIterator
from functools import partial
from typing import NamedTuple

from leitai.v1.referee_pb2_grpc import add_RefereeServiceServicer_to_server
from leitai.v1.seat_pb2_grpc import add_SeatServiceServicer_to_server
from leitai_common.rpc.drain import Drain
from leitai_common.rpc.server import Tls, control_listener, listener
from leitai_core.game.manifests import MAX_MS
from leitai_core.game.release_source import ReleaseSource
from leitai_core.keys import SigningKey
from leitai_referee.capacity import Capacity
from leitai_referee.clocks import FairClock
from leitai_referee.control_service import ControlService
from leitai_referee.door_config import DoorConfig
from leitai_referee.referee import ConnectToHost, Referee
from leitai_referee.seat_service import SeatService

_NO_PING_TIMEOUT = [("grpc.keepalive_timeout_ms", MAX_MS), ("grpc.http2.ping_timeout_ms", MAX_MS)]
"""A bot that is paused between turns cannot answer pings, and must not be disconnected."""


class Served(NamedTuple):
    """The addresses of the two listeners, and what serves each."""

    control: str
    bots: str
    service: ControlService
    seats: SeatService


@contextlib.asynccontextmanager
async def serve_referee(
    registry: ReleaseSource,
    connect: ConnectToHost,
    key: SigningKey,
    *,
    token: str,
    bind: str,
    port: int,
    bot_bind: str,
    bot_port: int,
    bot_address: str | None = None,
    door: DoorConfig | None = None,
    capacity: Capacity | None = None,
    tls: Tls | None = None,
    drain: Drain | None = None,
) -> AsyncIterator[Served]:
    """Serve until the block ends. Bots are told to dial `bot_address`, or else the bound one."""
    async with contextlib.AsyncExitStack() as stack:
        referee = Referee(registry, connect, stack.enter_context(FairClock()), capacity)
        seats = SeatService(referee)
        add_seats = partial(add_SeatServiceServicer_to_server, seats)
        bots = await stack.enter_async_context(
            listener(bot_bind, bot_port, add_seats, options=_NO_PING_TIMEOUT)
        )
        service = ControlService(referee, key, bot_address or bots, door)
        add_control = partial(add_RefereeServiceServicer_to_server, service)
        # Started last so that it stops first: bots can connect for as long as a match is open.
        control = await stack.enter_async_context(
            control_listener(
                bind, port, token, add_control, "leitai.v1.RefereeService", tls=tls, drain=drain
            )
        )
        stack.callback(referee.stop)
        yield Served(control, bots, service, seats)

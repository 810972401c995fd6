"""Opens a match's remote seats to other computers, and prints how to join them."""

import contextlib
import ipaddress
import shlex
import socket
from collections.abc import AsyncIterator, Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from leitai.v1.referee_pb2 import Door, MatchOpened
from leitai_cli.options import REMOTE_PORT, tls_from_flags
from leitai_cli.output import say
from leitai_common.rpc.addresses import LOOPBACK, join_address
from leitai_core.errors import LeitaiError
from leitai_runner.bots.program import Program

if TYPE_CHECKING:
    from leitai_common.rpc.server import Tls


@dataclass(frozen=True)
class RemoteListener:
    bind: str
    port: int
    advertised: str
    tls: "Tls | None"


def plan_listener(
    programs: Sequence[Program],
    listen: str | None,
    advertise: str | None,
    certificate: Path | None,
    key: Path | None,
) -> RemoteListener | None:
    if not any(_is_remote_bot(program) for program in programs):
        if listen or advertise or certificate or key:
            say("warning: no seat is `remote`, so nothing listens for one")
        return None
    tls = tls_from_flags(certificate, key)
    bind, port = _parse_listen(listen.strip()) if listen else (LOOPBACK, 0)
    return RemoteListener(bind, port, advertise or _reachable_name(bind), tls)


@contextlib.asynccontextmanager
async def serve_remote_seats(
    listener: RemoteListener | None, game: str, programs: Sequence[Program]
) -> AsyncIterator[Callable[[MatchOpened], None]]:
    """Listen for remote bots. Yield a callback that invites them once the match is open."""
    if listener is None:
        yield lambda opened: None
        return

    from leitai_common.rpc.seat_link import DirectLink
    from leitai_common.rpc.seat_proxy import SeatProxy, serve_grpc_proxy
    from leitai_door.websocket import PATH, serve_websocket_proxy

    names: dict[str, str] = {}

    def announce(ticket: str, origin: str | None) -> None:
        say(f"{names[ticket]} has {f'joined from {origin}' if origin else 'left'}.")

    door = SeatProxy(announce)
    bind, port, tls = listener.bind, listener.port, listener.tls

    def invite(opened: MatchOpened) -> None:
        # Unless the user has said where to listen, a referee's own door is the better way in.
        is_local_only = port == 0 and bind == LOOPBACK
        has_public = is_local_only and not tls and opened.HasField("door")
        entrance = opened.door if has_public else own
        for seat, (program, ticket) in enumerate(zip(programs, opened.tickets, strict=True)):
            if _is_remote_bot(program):
                names[ticket] = f"Seat {seat} ({program.name})"
                door.expect(ticket, lambda: DirectLink(opened.bot_address))
                command = f"leitai join {shlex.quote(game)} BOT "
                command += shlex.join(["--address", entrance.address, "--ticket", ticket])
                say(
                    f"{names[ticket]} is open. Give this to its player, and to nobody else:",
                    f"  address    {entrance.address}",
                    f"  ticket     {ticket}",
                    f"  WebSocket  {entrance.url}{PATH}{ticket}",
                    f"  command    {command}{' --tls' if entrance.url.startswith('wss:') else ''}",
                )
        if is_local_only and not has_public:
            say(f"Only this computer can join. For others, add --listen 0.0.0.0:{REMOTE_PORT}.")

    async with (
        serve_grpc_proxy(door, bind, port, tls, is_remote=True) as bound,
        serve_websocket_proxy(door, bind, port and port + 1, tls) as web_port,
    ):
        own = Door(
            address=join_address(listener.advertised, int(bound.rpartition(":")[2])),
            url=f"{'wss' if tls else 'ws'}://{join_address(listener.advertised, web_port)}",
        )
        try:
            yield invite
        finally:
            await door.shut()


def _is_remote_bot(program: Program) -> bool:
    return program.is_remote and not program.is_human


def _parse_listen(listen: str) -> tuple[str, int]:
    try:
        parts = urlsplit(f"//:{listen}" if listen.isdecimal() else f"//{listen}")
        port = REMOTE_PORT if parts.port is None else parts.port
        if not parts.path and port < 65535:
            return parts.hostname or LOOPBACK, port
    except ValueError:
        pass
    raise LeitaiError(
        "BAD_ADDRESS",
        f"Cannot listen on {listen!r}. Give HOST:PORT, such as 0.0.0.0:{REMOTE_PORT}.",
    )


def _reachable_name(bind: str) -> str:
    """Return an address that others can dial: for a wildcard, the first that is not loopback."""
    if bind not in ("0.0.0.0", "::"):
        return bind
    import psutil

    are_up = {name for name, state in psutil.net_if_stats().items() if state.isup}
    own = (
        each.address
        for name, addresses in psutil.net_if_addrs().items()
        for each in addresses
        if name in are_up and each.family == socket.AF_INET
    )
    return next((each for each in own if not ipaddress.ip_address(each).is_loopback), LOOPBACK)

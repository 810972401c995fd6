"""Opens a match's remote seats to other computers, and says how to join them."""

import contextlib
import ipaddress
import shlex
import socket
from collections.abc import AsyncIterator, Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from leitai.v1 import referee_pb2
from leitai.v1.referee_pb2 import MatchOpened
from leitai_cli.options import REMOTE_PORT
from leitai_cli.output import say
from leitai_common.rpc.server import LOOPBACK, Tls, join_address
from leitai_core.errors import LeitaiError
from leitai_runner.bots.program import Program


@dataclass(frozen=True)
class Hosting:
    bind: str
    port: int
    advertised: str
    tls: Tls | None


def plan_hosting(
    programs: Sequence[Program],
    listen: str | None,
    advertise: str | None,
    certificate: Path | None,
    key: Path | None,
) -> Hosting | None:
    if not any(program.is_remote for program in programs):
        if listen or advertise or certificate or key:
            say("warning: no seat is `remote`, so nothing listens for one")
        return None
    if bool(certificate) != bool(key):
        raise LeitaiError("BAD_CERTIFICATE", "TLS needs both --tls-cert and --tls-key.")
    bind, port = _split(listen.strip()) if listen else (LOOPBACK, 0)
    tls = Tls(certificate, key) if certificate and key else None
    return Hosting(bind, port, advertise or _reachable_name(bind), tls)


@contextlib.asynccontextmanager
async def host_seats(
    hosting: Hosting | None, game: str, programs: Sequence[Program]
) -> AsyncIterator[Callable[[MatchOpened], None]]:
    """Listens, and gives what to call once there are tickets."""
    if hosting is None:
        yield lambda opened: None
        return

    from leitai_common.rpc.seat_link import DirectLink
    from leitai_common.rpc.seat_proxy import Door, serve_grpc_door
    from leitai_door.websocket import PATH, serve_websocket_door

    names: dict[str, str] = {}
    door = Door(lambda ticket, origin: say(f"{names[ticket]} has {_moved(origin)}."))
    bind, port, tls = hosting.bind, hosting.port, hosting.tls

    def invite(opened: MatchOpened) -> None:
        # Unless the user has said where to listen, a referee's own door is the better way in.
        is_local_only = port == 0 and bind == LOOPBACK
        has_public = is_local_only and not tls and opened.HasField("door")
        way_in = opened.door if has_public else own
        for seat, (program, ticket) in enumerate(zip(programs, opened.tickets, strict=True)):
            if program.is_remote:
                names[ticket] = f"Seat {seat} ({program.name})"
                door.expect(ticket, lambda: DirectLink(opened.bot_address))
                command = f"leitai join {shlex.quote(game)} BOT "
                command += shlex.join(["--address", way_in.address, "--ticket", ticket])
                say(
                    f"{names[ticket]} is open. Give this to its player, and to nobody else:",
                    f"  address    {way_in.address}",
                    f"  ticket     {ticket}",
                    f"  WebSocket  {way_in.url}{PATH}{ticket}",
                    f"  command    {command}{' --tls' if way_in.url.startswith('wss:') else ''}",
                )
        if is_local_only and not has_public:
            say(f"Only this computer can join. For others, add --listen 0.0.0.0:{REMOTE_PORT}.")

    async with (
        serve_grpc_door(door, bind, port, tls, is_far=True) as bound,
        serve_websocket_door(door, bind, port and port + 1, tls) as web_port,
    ):
        own = referee_pb2.Door(
            address=join_address(hosting.advertised, int(bound.rpartition(":")[2])),
            url=f"{'wss' if tls else 'ws'}://{join_address(hosting.advertised, web_port)}",
        )
        try:
            yield invite
        finally:
            await door.shut()


def _moved(origin: str | None) -> str:
    return f"joined from {origin}" if origin else "left"


def _split(listen: str) -> tuple[str, int]:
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
    """Nobody can dial "any address", so it is told as the first that this computer has."""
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

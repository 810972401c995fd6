"""What passes between a runner and its pod. It is in every pod, so it imports little.

Each connection begins with the pod's secret, and WELCOME. To the first container the runner then
sends an `Order` and a tar, and is sent a `Receipt`.

The second takes two connections. On one it sends the log. On the other it is told the seat's
address and ticket, says STARTED, and echoes orders as a sandbox's init does. Then it says ENDED
with an `Ending`, and after a build that went well, BUILT with the archive or REFUSED with why.
"""

import contextlib
import hashlib
import hmac
import os
import socket
import sys
import time

from leitai_runner.sandbox.plan import OURS

PORT = 7470
ADDRESS, SECRET_DIGEST, PATIENCE = "POD_ADDRESS", "POD_SECRET_DIGEST", "POD_PATIENCE_SECONDS"
"""The names of a container's variables. Neither they nor the manifest hold the secret itself."""
SECRET_BYTES = 32
WELCOME, STARTED, ENDED, BUILT, REFUSED = b"W", b"S", b"E", b"B", b"R"
LENGTH_BYTES = 4
PLAN, RECIPE = f"{OURS}/plan.json", f"{OURS}/recipe.json"
"""What the first container leaves for the second."""
LOST_SECONDS = 30
_PROBE_SECONDS = 5
_GREETING_SECONDS = 5


def digest(secret: bytes) -> str:
    return hashlib.sha256(secret).hexdigest()


def keep_alive(link: socket.socket) -> None:
    """The kernels do it, so a bot that takes all the CPU cannot make its pod seem lost."""
    link.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
    for option, value in {
        socket.TCP_NODELAY: 1,
        socket.TCP_KEEPIDLE: _PROBE_SECONDS,
        socket.TCP_KEEPINTVL: _PROBE_SECONDS,
        socket.TCP_USER_TIMEOUT: LOST_SECONDS * 1000,
    }.items():
        link.setsockopt(socket.IPPROTO_TCP, option, value)


def await_runner(count: int) -> list[socket.socket]:
    """Gives that many connections from the runner that made this pod, and listens no longer."""
    host, give_up_at = os.environ[ADDRESS], time.monotonic() + float(os.environ[PATIENCE])
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    links: list[socket.socket] = []
    with socket.create_server((host, PORT), family=family) as listener:
        while len(links) < count:
            if (left := give_up_at - time.monotonic()) <= 0:
                sys.exit("No runner came for this pod.")
            listener.settimeout(left)
            with contextlib.suppress(OSError, EOFError), contextlib.ExitStack() as stranger:
                link = stranger.enter_context(listener.accept()[0])
                link.settimeout(_GREETING_SECONDS)
                given = digest(_exactly(link, SECRET_BYTES))
                if hmac.compare_digest(given, os.environ[SECRET_DIGEST]):
                    link.settimeout(None)
                    keep_alive(link)
                    link.sendall(WELCOME)
                    links.append(link)
                    stranger.pop_all()
    return links


def framed(message: bytes) -> bytes:
    return len(message).to_bytes(LENGTH_BYTES) + message


def receive(link: socket.socket, most: int) -> bytes:
    if (size := int.from_bytes(_exactly(link, LENGTH_BYTES))) > most:
        raise ValueError(f"a message of {size:,} bytes")
    return _exactly(link, size)


def _exactly(link: socket.socket, size: int) -> bytes:
    data = b""
    while len(data) < size:
        if not (piece := link.recv(size - len(data))):
            raise EOFError("the other end hung up")
        data += piece
    return data

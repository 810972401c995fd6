"""The protocol between a runner and its pod. It runs in every pod, so it imports little.

On each connection the runner sends the pod's secret, and the pod answers WELCOME. To the init
container the runner then sends a `SetupRequest` and a tar stream, and gets a `SetupResponse`.

The bot container accepts two connections. One carries the log. On the other it receives the seat's
address and ticket, sends STARTED, and acknowledges commands as a sandbox's init does. Then it sends
ENDED with an `ExitReport`. After a successful build it also sends BUILT with the archive, or
REFUSED with the reason.
"""

import contextlib
import hashlib
import hmac
import os
import socket
import sys
import time

from leitai_runner.sandbox.plan import PREFIX

PORT = 7470
ADDRESS, SECRET_DIGEST, PATIENCE = "POD_ADDRESS", "POD_SECRET_DIGEST", "POD_PATIENCE_SECONDS"
"""Names of environment variables. Only the secret's digest is in them, or in the manifest."""
SECRET_BYTES = 32
WELCOME, STARTED, ENDED, BUILT, REFUSED = b"W", b"S", b"E", b"B", b"R"
LENGTH_BYTES = 4
PLAN, RECIPE = f"{PREFIX}/plan.json", f"{PREFIX}/recipe.json"
"""The files that the init container leaves for the bot container."""
LOST_SECONDS = 30
_PROBE_SECONDS = 5
_GREETING_SECONDS = 5


def digest(secret: bytes) -> str:
    return hashlib.sha256(secret).hexdigest()


def keep_alive(link: socket.socket) -> None:
    """Turn on TCP keepalive. The kernel answers it, so a busy bot cannot make its pod seem lost."""
    link.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
    for option, value in {
        socket.TCP_NODELAY: 1,
        socket.TCP_KEEPIDLE: _PROBE_SECONDS,
        socket.TCP_KEEPINTVL: _PROBE_SECONDS,
        socket.TCP_USER_TIMEOUT: LOST_SECONDS * 1000,
    }.items():
        link.setsockopt(socket.IPPROTO_TCP, option, value)


def accept_runner(count: int) -> list[socket.socket]:
    """Accept `count` connections that know this pod's secret, and then stop listening."""
    host, give_up_at = os.environ[ADDRESS], time.monotonic() + float(os.environ[PATIENCE])
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    links: list[socket.socket] = []
    with socket.create_server((host, PORT), family=family) as listener:
        while len(links) < count:
            if (left := give_up_at - time.monotonic()) <= 0:
                sys.exit("No runner came for this pod.")
            listener.settimeout(left)
            with contextlib.suppress(OSError, EOFError), contextlib.ExitStack() as unless_accepted:
                link = unless_accepted.enter_context(listener.accept()[0])
                link.settimeout(_GREETING_SECONDS)
                given = digest(_read_exactly(link, SECRET_BYTES))
                if hmac.compare_digest(given, os.environ[SECRET_DIGEST]):
                    link.settimeout(None)
                    keep_alive(link)
                    link.sendall(WELCOME)
                    links.append(link)
                    unless_accepted.pop_all()
    return links


def frame(message: bytes) -> bytes:
    return len(message).to_bytes(LENGTH_BYTES) + message


def receive(link: socket.socket, max_bytes: int) -> bytes:
    if (size := int.from_bytes(_read_exactly(link, LENGTH_BYTES))) > max_bytes:
        raise ValueError(f"a message of {size:,} bytes")
    return _read_exactly(link, size)


def _read_exactly(link: socket.socket, size: int) -> bytes:
    data = b""
    while len(data) < size:
        if not (piece := link.recv(size - len(data))):
            raise EOFError("the other end hung up")
        data += piece
    return data

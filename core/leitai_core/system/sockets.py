"""TCP's keep-alive, with those of its settings that the system has."""

import socket


def keep_alive(peer: socket.socket, lost_after_ms: int) -> None:
    """Probe an idle connection every second. Only Linux takes a time after which it is lost."""
    peer.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
    options = {"TCP_KEEPIDLE": 1, "TCP_KEEPINTVL": 1, "TCP_USER_TIMEOUT": lost_after_ms}
    for name, value in options.items():
        if hasattr(socket, name):
            peer.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)

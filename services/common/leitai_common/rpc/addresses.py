"""Formats the network addresses on which servers listen."""

from leitai_core.errors import LeitaiError

LOOPBACK = "127.0.0.1"


def join_address(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def cannot_listen(host: str, port: int) -> LeitaiError:
    return LeitaiError(
        "CANNOT_LISTEN",
        f"Cannot listen on {join_address(host, port)}: the port is taken, or the address is not "
        "this machine's. Choose another.",
    )

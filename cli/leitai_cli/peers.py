"""Opens authenticated gRPC connections to running services."""

import os
from pathlib import Path

from leitai_common.rpc.client import Peer
from leitai_common.rpc.tls import ServiceTls
from leitai_core.local import home


def dial(name: str, address: str, token: str | None) -> Peer:
    folder = os.environ.get("LEITAI_SERVICE_TLS")
    return peer_of(name, address, token, Path(folder) if folder else None)


def peer_of(
    name: str,
    address: str,
    token: str | None,
    tls_folder: Path | None,
    *,
    is_replaceable: bool = False,
) -> Peer:
    tls = ServiceTls(tls_folder).for_calling() if tls_folder else None
    return Peer(name, address, home.token(token), tls, is_replaceable=is_replaceable)

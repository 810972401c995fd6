"""Opens authenticated gRPC connections to running services."""

import os
from pathlib import Path

from leitai_common.rpc.client import Peer
from leitai_common.rpc.tls import calling_tls
from leitai_core.local import home


def dial(
    name: str,
    address: str,
    token: str | None,
    tls: Path | None = None,
    *,
    is_replaceable: bool = False,
) -> Peer:
    """Connect to a service. `tls` is the folder of certificates: by default, LEITAI_SERVICE_TLS."""
    folder = tls or os.environ.get("LEITAI_SERVICE_TLS")
    credentials = calling_tls(Path(folder)) if folder else None
    return Peer(name, address, home.token(token), credentials, is_replaceable=is_replaceable)

"""How a command reaches a service that is running."""

import os
from pathlib import Path

from leitai_cli import home
from leitai_common.rpc import Peer
from leitai_common.service_tls import ServiceTls


def dial(name: str, address: str, token: str | None) -> Peer:
    folder = os.environ.get("LEITAI_SERVICE_TLS")
    tls = ServiceTls(Path(folder)).for_calling() if folder else None
    return Peer(name, address, home.token(token), tls)

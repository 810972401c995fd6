"""TLS between services, from a folder laid out as Kubernetes mounts a TLS Secret."""

import ssl
from pathlib import Path

import grpc

from leitai_common.rpc.server import Tls
from leitai_core.errors import LeitaiError


def listening_tls(folder: Path) -> Tls:
    return Tls(_file(folder / "tls.crt"), _file(folder / "tls.key"))


def calling_tls(folder: Path) -> grpc.ChannelCredentials:
    authority = _file(folder / "ca.crt")
    try:
        # gRPC would report a bad certificate as an unreachable service.
        ssl.create_default_context(cafile=authority)
    except ssl.SSLError:
        message = f"{authority} holds no certificate. Give your authority's, as PEM."
        raise LeitaiError("BAD_CERTIFICATE", message) from None
    return grpc.ssl_channel_credentials(authority.read_bytes())


def _file(path: Path) -> Path:
    if not path.is_file():
        raise LeitaiError(
            "BAD_CERTIFICATE",
            f"There is no {path}. LEITAI_SERVICE_TLS names a folder with ca.crt and, for a "
            "service that others call, tls.crt and tls.key.",
        )
    return path

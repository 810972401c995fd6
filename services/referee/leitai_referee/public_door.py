"""The door that a referee tells of, as its operator gave it."""

from leitai.v1.referee_pb2 import Door
from leitai_common.errors import LeitaiError


def public_door(address: str | None, url: str | None) -> Door | None:
    if not (address or url):
        return None
    if not (address and url) or "/" in address or not url.startswith(("ws://", "wss://")):
        raise LeitaiError(
            "BAD_ADDRESS", "Give both --door-address, as HOST:PORT, and --door-url, as wss://HOST."
        )
    return Door(address=address, url=url.rstrip("/"))

"""The referee's settings for the door, the proxy through which remote bots connect."""

from dataclasses import dataclass

from leitai.v1.referee_pb2 import Door
from leitai_common.rpc.tickets import Seal
from leitai_core.errors import LeitaiError


@dataclass(frozen=True)
class DoorConfig:
    seal: Seal
    addresses: Door | None
    """The door's public addresses, if the operator has set them."""


def parse_door_config(key: str, address: str | None, url: str | None) -> DoorConfig:
    if not (address or url):
        return DoorConfig(Seal(key), None)
    if not (address and url) or "/" in address or not url.startswith(("ws://", "wss://")):
        raise LeitaiError(
            "BAD_ADDRESS", "Give both --door-address, as HOST:PORT, and --door-url, as wss://HOST."
        )
    return DoorConfig(Seal(key), Door(address=address, url=url.rstrip("/")))

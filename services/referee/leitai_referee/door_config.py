"""What a referee knows of the door in front of it."""

from dataclasses import dataclass

from leitai.v1.referee_pb2 import Door
from leitai_common.rpc.tickets import Seal
from leitai_core.errors import LeitaiError


@dataclass(frozen=True)
class PublicDoor:
    seal: Seal
    told: Door | None
    """How others reach it, if the operator has said."""


def public_door(key: str, address: str | None, url: str | None) -> PublicDoor:
    if not (address or url):
        return PublicDoor(Seal(key), None)
    if not (address and url) or "/" in address or not url.startswith(("ws://", "wss://")):
        raise LeitaiError(
            "BAD_ADDRESS", "Give both --door-address, as HOST:PORT, and --door-url, as wss://HOST."
        )
    return PublicDoor(Seal(key), Door(address=address, url=url.rstrip("/")))

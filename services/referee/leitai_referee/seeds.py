"""A match's secret seed, the commitment to it, and the bots' own seeds."""

import hashlib
import secrets
from dataclasses import dataclass
from typing import Self

from leitai_common.digests import digest_of

_BITS = 53


@dataclass(frozen=True)
class Seeds:
    match: int
    salt: str
    bots: list[int]

    @classmethod
    def draw(cls, seats: int, chosen: int | None, fresh_bots: bool = False) -> Self:
        """Bots' seeds are tied to the match's only if it was `chosen`, to repeat a match."""
        salt = secrets.token_hex(16)
        if chosen is None or fresh_bots:
            match = secrets.randbits(_BITS) if chosen is None else chosen
            return cls(match, salt, [secrets.randbits(_BITS) for _ in range(seats)])
        return cls(chosen, salt, [_derive(chosen, seat) for seat in range(seats)])


def commitment(seed: int, salt: str) -> str:
    return digest_of(f"{seed}:{salt}".encode())


def _derive(seed: int, seat: int) -> int:
    digest = hashlib.sha256(f"bot:{seed}:{seat}".encode()).digest()
    return int.from_bytes(digest) >> (256 - _BITS)

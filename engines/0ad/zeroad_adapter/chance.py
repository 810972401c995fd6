"""All that is drawn from the match's seed. Each use has its own hash, so none reveals another."""

import hashlib

FIRST_UNIT_ID = 100_000
"""Lower ids are those of resources."""

_HALF_BITS = 14
_MAX_SEATS = 4


def draw(seed: int, purpose: str, bits: int) -> int:
    """Return up to 64 random bits."""
    digest = hashlib.blake2b(purpose.encode(), key=seed.to_bytes(8), digest_size=8).digest()
    return int.from_bytes(digest) >> (64 - bits)


def unit_id(seed: int, owner: int, count: int) -> int:
    """Return the id of a seat's `count`th unit, which tells nothing of that count.

    A Feistel network is a permutation, so no two units share an id.
    """
    left, right = divmod(count * _MAX_SEATS + owner, 1 << _HALF_BITS)
    for step in range(6):
        left, right = right, left ^ draw(seed, f"id {step} {right}", _HALF_BITS)
    return FIRST_UNIT_ID + (left << _HALF_BITS | right)


def seat_order(seed: int, tick: int, seats: int) -> list[int]:
    """Return the order in which seats' orders are taken on a tick, so that none is always first."""
    return sorted(range(seats), key=lambda seat: draw(seed, f"order {tick} {seat}", 64))

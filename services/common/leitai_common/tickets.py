"""A ticket is a secret, after a mark that tells a door which referee holds its seat."""

import hashlib
import secrets

_MARK_DIGITS = 12
_SECRET_BYTES = 18


def mark_of_referee(bot_address: str) -> str:
    return hashlib.sha256(bot_address.encode()).hexdigest()[:_MARK_DIGITS]


def mark_of_ticket(ticket: str) -> str:
    return ticket[:_MARK_DIGITS]


def new_ticket(bot_address: str) -> str:
    return mark_of_referee(bot_address) + secrets.token_hex(_SECRET_BYTES)

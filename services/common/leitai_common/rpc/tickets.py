"""Makes the secret tickets with which bots join seats, and seals those of remote seats."""

import hmac
import secrets

_DIGITS = 48
_SECRET_DIGITS = 32


def new_ticket() -> str:
    return secrets.token_hex(_DIGITS // 2)


class Seal:
    """Ends a ticket with an HMAC, which proves it to a door and identifies its referee."""

    def __init__(self, door_key: str) -> None:
        self._key = door_key.encode(errors="replace")

    def new_ticket(self, bot_address: str) -> str:
        return self._sealed(new_ticket()[:_SECRET_DIGITS], bot_address)

    def verify(self, ticket: str, bot_address: str) -> bool:
        if len(ticket) != _DIGITS or not ticket.isascii():
            return False
        return hmac.compare_digest(ticket, self._sealed(ticket[:_SECRET_DIGITS], bot_address))

    def _sealed(self, secret: str, bot_address: str) -> str:
        seal = hmac.digest(self._key, f"seat {secret} {bot_address}".encode(), "sha256")
        return (secret + seal.hex())[:_DIGITS]

"""Issues and checks passwords, sessions, tokens and one-time codes. Only hashes are stored."""

import functools
import secrets
import unicodedata
from typing import Any, Literal

import nacl.exceptions
import nacl.pwhash
import sqlalchemy as sa

from leitai_core.digests import digest_of
from leitai_core.errors import LeitaiError
from leitai_ladder.context import DAY_SECONDS, Caller, Ladder, update
from leitai_ladder.tables import Row, accounts, alumni, credentials

Kind = Literal["session", "token", "password", "invitation", "team", "return"]
_LIFETIME_DAYS: dict[Kind, int] = {
    "session": 30,
    "password": 30,
    "invitation": 30,
    "team": 7,
    "return": 7,
}
_MIN_PASSWORD_LENGTH, _MAX_PASSWORD_LENGTH = 8, 200


def issue(db: sa.Connection, kind: Kind, account_id: int, now: float, **columns: object) -> str:
    """Store a new credential, and return its secret."""
    # Hex, so that it is never taken for a flag or a spreadsheet's formula.
    secret = secrets.token_hex(20)
    row = {"kind": kind, "account_id": account_id, "created_at": now, **columns}
    expires_at = now + _LIFETIME_DAYS[kind] * DAY_SECONDS if kind in _LIFETIME_DAYS else None
    db.execute(credentials.insert(), {**row, "digest": _digest(secret), "expires_at": expires_at})
    return secret


def valid(now: float, *kinds: Kind) -> sa.Select[Any]:
    """Select the valid credentials of these kinds, with their accounts' name, team and rights."""
    return (
        sa.select(credentials, *accounts.c["name", "team_id", "admin"])
        .join_from(credentials, accounts)
        .where(credentials.c.kind.in_(kinds))
        .where(sa.func.coalesce(credentials.c.expires_at, now) >= now, ~accounts.c.disabled)
    )


def find(db: sa.Connection, secret: str, now: float, *kinds: Kind) -> Row | None:
    return db.execute(valid(now, *kinds).where(credentials.c.digest == _digest(secret))).first()


def require_code(db: sa.Connection, code: str, now: float, *kinds: Kind) -> Row:
    if (found := find(db, code, now, *kinds)) is None:
        raise LeitaiError("BAD_CODE", "That code is mistyped, used or too old. Ask for a new one.")
    return found


def redeem(db: sa.Connection, code: str, kind: Kind, now: float) -> Row:
    found = require_code(db, code, now, kind)
    if found.uses > 1:
        update(db, credentials, found.id, uses=found.uses - 1)
    else:
        db.execute(credentials.delete().filter_by(id=found.id))
    return found


def revoke(db: sa.Connection, account_id: int, *kinds: Kind) -> None:
    of_account = credentials.delete().filter_by(account_id=account_id)
    db.execute(of_account.where(credentials.c.kind.in_(kinds)))


def identify(ladder: Ladder, secret: str) -> Caller:
    if not secret:
        return Caller()
    with ladder.database.reading() as db:
        if (found := find(db, secret, ladder.now(), "session", "token")) is None:
            return Caller()
        frozen = db.scalars(sa.select(alumni.c.team_id).filter_by(account_id=found.account_id))
        return Caller(found.account_id, found.team_id, found.admin, found.id, frozen.all())


def hash_password(password: str) -> str:
    if not _MIN_PASSWORD_LENGTH <= len(password) <= _MAX_PASSWORD_LENGTH:
        lengths = f"{_MIN_PASSWORD_LENGTH} to {_MAX_PASSWORD_LENGTH}"
        raise LeitaiError("BAD_PASSWORD", f"Choose a password of {lengths} characters.")
    return nacl.pwhash.argon2id.str(_password_bytes(password)).decode()


def verify_password(password: str, stored: str | None) -> bool:
    """Check a password. Without a stored hash it takes as long, so timing reveals no accounts."""
    try:
        return nacl.pwhash.verify((stored or _dummy_hash()).encode(), _password_bytes(password))
    except nacl.exceptions.InvalidkeyError:
        return False


@functools.cache
def _dummy_hash() -> str:
    return hash_password(secrets.token_hex(16))


def _password_bytes(password: str) -> bytes:
    """Normalise a password, since two keyboards may encode one accented letter differently."""
    return unicodedata.normalize("NFKC", password).encode()


def _digest(secret: str) -> str:
    return digest_of(secret.strip().lower().encode())

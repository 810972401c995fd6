"""What every handler uses: the ladder's resources, the caller's identity and query helpers.

Handlers block, so they run in threads.
"""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from random import Random, SystemRandom
from typing import Any, Protocol

import sqlalchemy as sa
from google.protobuf.timestamp_pb2 import Timestamp

from leitai_common.storage.blobs import Blobs
from leitai_common.storage.database import Database
from leitai_core.errors import Blame, LeitaiError
from leitai_ladder.game_client import GameClient
from leitai_ladder.tables import Row

LEASE_SECONDS = 30.0
DAY_SECONDS = 86_400
_PAGE_SIZE, _MAX_PAGE_SIZE = 100, 1000
_MAX_OFFSET = 2**31 - 1


@dataclass(frozen=True)
class Ladder:
    """The storage, clients, time source and random number generator that handlers work with."""

    database: Database
    blobs: Blobs
    games: GameClient
    now: Callable[[], float] = time.time
    lease_seconds: float = LEASE_SECONDS
    rng: Random = field(default_factory=SystemRandom)


@dataclass(frozen=True)
class Caller:
    """Who is making an RPC. The default is someone who is not signed in."""

    account_id: int = 0
    team_id: int = 0
    admin: bool = False
    credential_id: int = 0
    frozen_team_ids: Sequence[int] = ()

    def is_in(self, team_id: int | None) -> bool:
        return bool(team_id) and (team_id == self.team_id or team_id in self.frozen_team_ids)

    def owns(self, team_id: int | None) -> bool:
        return self.admin or self.is_in(team_id)

    def require_account(self) -> None:
        if not self.account_id:
            message = "Sign in first: on the site, or with `leitai login`."
            raise LeitaiError("SIGN_IN_NEEDED", message, Blame.FORBIDDEN)

    def require_admin(self) -> None:
        self.require_account()
        if not self.admin:
            raise forbidden("Only an admin may do that. Ask the organiser.")

    def require_owner(self, team_id: int | None) -> None:
        self.require_account()
        if not self.owns(team_id):
            raise forbidden("That is another team's. Only its members and admins may have it.")


def forbidden(message: str) -> LeitaiError:
    return LeitaiError("FORBIDDEN", message, Blame.FORBIDDEN)


def unknown(noun: str, number: int) -> LeitaiError:
    message = f"There is no {noun} {number}. Check the number."
    return LeitaiError(f"{noun.upper()}_UNKNOWN", message, Blame.MISSING)


def fetch(db: sa.Connection, table: sa.Table, number: int) -> Row:
    """Return the row with that id, or raise an error such as ENTRY_UNKNOWN."""
    if (row := db.execute(table.select().filter_by(id=number)).first()) is None:
        irregular = {"entries": "entry", "matches": "match"}
        raise unknown(irregular.get(table.name, table.name.removesuffix("s")), number)
    return row


def insert(db: sa.Connection, table: sa.Table, **values: object) -> int:
    number: int = db.execute(table.insert().returning(table.c.id), values).scalar_one()
    return number


def update(db: sa.Connection, table: sa.Table, number: int, /, **values: object) -> None:
    db.execute(table.update().filter_by(id=number).values(values))


def count(db: sa.Connection, query: sa.Select[Any]) -> int:
    counting = sa.select(sa.func.count()).select_from(query.order_by(None).subquery())
    return db.execute(counting).scalar_one()


class _Paged(Protocol):
    offset: int
    limit: int


def page(query: sa.Select[Any], request: _Paged) -> sa.Select[Any]:
    limit = min(request.limit or _PAGE_SIZE, _MAX_PAGE_SIZE)
    return query.offset(min(request.offset, _MAX_OFFSET)).limit(limit)


def timestamp(seconds: float) -> Timestamp:
    return Timestamp(seconds=int(seconds))

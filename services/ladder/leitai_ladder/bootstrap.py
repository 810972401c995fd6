"""Sets up a ladder on its first start: the admin account, and a season for each game."""

import logging
import secrets

import sqlalchemy as sa

from leitai.v1.seasons_pb2 import SeasonSettings
from leitai_core.errors import Blame, LeitaiError
from leitai_ladder.accounts.authentication import add_account, find_account
from leitai_ladder.accounts.credentials import hash_password, revoke
from leitai_ladder.context import Ladder, count, update
from leitai_ladder.seasons.creation import draft_season, open_season
from leitai_ladder.seasons.lifecycle import DELETED_SEASON
from leitai_ladder.tables import accounts, admin_log, seasons

ADMIN = "admin"
_log = logging.getLogger(__name__)


def ensure_admin(ladder: Ladder, password: str | None, *, reset: bool) -> str | None:
    """Create or reset the admin account. Return its password only if that was generated here."""
    with ladder.database.writing() as db:
        if count(db, accounts.select().filter_by(admin=True)) and not reset:
            return None
        account = find_account(db, ADMIN)
        chosen = password or "-".join(secrets.token_hex(3) for _ in range(4))
        account_id = account.id if account else add_account(db, ADMIN, ladder.now())
        logins = {"password_hash": hash_password(chosen), "identity": None}
        update(db, accounts, account_id, **logins, admin=True, disabled=False)
        revoke(db, account_id, "session", "token", "password")
    return None if password else chosen


def open_first_seasons(ladder: Ladder, *, metered: bool = False) -> None:
    """Open a season for each game in the registry, unless there has ever been a season."""
    with ladder.database.reading() as db:
        if _has_had_seasons(db):
            return
    drafts, settings = [], SeasonSettings(metered=metered or None)
    for release in ladder.games.active():
        try:
            drafts.append(draft_season(ladder, release, settings))
        except LeitaiError as error:
            if error.blame is Blame.UNREACHABLE:
                raise
            _log.warning("no season is opened for %s: %s", release.game, error)
    with ladder.database.writing() as db:
        if not _has_had_seasons(db):
            for draft in drafts:
                open_season(db, draft, ladder.now())


def _has_had_seasons(db: sa.Connection) -> bool:
    deletions = admin_log.select().where(admin_log.c.what.startswith(DELETED_SEASON))
    return bool(count(db, seasons.select()) or count(db, deletions))

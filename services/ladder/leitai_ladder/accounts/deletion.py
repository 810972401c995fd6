"""Deletes an account, and the uploads and names of any team that it leaves empty."""

import secrets

import sqlalchemy as sa

from leitai.v1 import accounts_pb2 as pb
from leitai_core.errors import LeitaiError
from leitai_ladder import text
from leitai_ladder.accounts.admin import require_an_admin
from leitai_ladder.accounts.authentication import find_account, wrong_password
from leitai_ladder.accounts.credentials import verify_password
from leitai_ladder.accounts.membership import delete_if_unused, set_team_name
from leitai_ladder.accounts.profiles import members_of
from leitai_ladder.context import Caller, Ladder, fetch, forbidden, update
from leitai_ladder.entries.builds import unused_archives
from leitai_ladder.entries.states import withdraw_work
from leitai_ladder.files import delete_archives
from leitai_ladder.site.admin_log import record
from leitai_ladder.tables import (
    accounts,
    alumni,
    credentials,
    entries,
    human_seats,
    teams,
    versions,
)
from leitai_ladder.work.human_jobs import drop_games_of

_ERASED = {"source_digest": None, "built_digest": None, "size_bytes": 0, "built_bytes": 0}
_ERASED_TEXT = dict.fromkeys(("file_name", "log", "message", "remedy"), "")


def delete_account(ladder: Ladder, caller: Caller, request: pb.DeleteAccountRequest) -> None:
    _require_confirmation(ladder, caller, request)
    with ladder.database.writing() as db:
        account = fetch(db, accounts, request.account_id)
        frozen = db.scalars(sa.select(alumni.c.team_id).filter_by(account_id=account.id)).all()
        for table in (alumni, credentials):
            db.execute(table.delete().filter_by(account_id=account.id))
        db.execute(entries.update().filter_by(brought_by=account.id).values(brought_by=None))
        drop_games_of(db, account.id)
        db.execute(human_seats.update().filter_by(account_id=account.id).values(account_id=None))
        db.execute(accounts.delete().filter_by(id=account.id))
        require_an_admin(db)
        digests: set[str] = set()
        for team_id in (account.team_id, *frozen):
            # A roster team's uploads are kept, as the organiser's record.
            if not (members_of(db, [team_id]) or fetch(db, teams, team_id).fixed):
                digests |= _anonymise_team(db, team_id)
        if caller.admin:
            record(ladder, db, caller, f"Deleted account {account.id}.")
        unused = unused_archives(db, digests)
    delete_archives(ladder.blobs, unused)


def _require_confirmation(ladder: Ladder, caller: Caller, request: pb.DeleteAccountRequest) -> None:
    is_own = request.account_id == caller.account_id
    if not (is_own or caller.admin):
        raise forbidden("Only an admin may delete another's account. Ask the organiser.")
    with ladder.database.reading() as db:
        account = fetch(db, accounts, request.account_id)
        named = find_account(db, request.name)
    if not named or named.id != account.id:
        raise LeitaiError("NOT_CONFIRMED", f"To delete it, give its name: {account.name}.")
    needs_password = is_own and account.password_hash
    if needs_password and not verify_password(request.password, account.password_hash):
        raise wrong_password("The password is wrong.")


def _anonymise_team(db: sa.Connection, team_id: int) -> set[str]:
    """Erase all but a team's results, which others' ratings need. Return its archives' digests."""
    # Random, so that nobody can have taken these names first.
    set_team_name(db, team_id, f"Deleted team {secrets.token_hex(4)}")
    digests: set[str] = set()
    is_frozen = fetch(db, teams, team_id).frozen_in
    for entry in db.execute(entries.select().filter_by(team_id=team_id)).all():
        withdraw_work(db, entry.id)
        name = f"Deleted bot {secrets.token_hex(4)}"
        update(db, entries, entry.id, name=name, key=text.key_of(name), about="")
        if not is_frozen:
            update(db, entries, entry.id, retired_by="admin")
        stored = sa.select(*versions.c["source_digest", "built_digest"])
        digests.update(it for row in db.execute(stored.filter_by(entry_id=entry.id)) for it in row)
        erased = _ERASED | _ERASED_TEXT | {"warnings": [], "picked": False}
        db.execute(versions.update().filter_by(entry_id=entry.id).values(erased))
    delete_if_unused(db, team_id)
    return {each for each in digests if each}

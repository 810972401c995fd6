"""What admins do with accounts."""

import sqlalchemy as sa

from leitai.v1 import accounts_pb2 as pb
from leitai_common.errors import LeitaiError
from leitai_ladder import text
from leitai_ladder.ladder import Caller, Ladder, count, fetch, page, update
from leitai_ladder.people.accounts import add_account, find_account
from leitai_ladder.people.credentials import issue, revoke
from leitai_ladder.people.profiles import PROFILES, describe_account, describe_accounts
from leitai_ladder.people.roster import read_roster
from leitai_ladder.people.teams import move_accounts, named_team, team_name
from leitai_ladder.tables import accounts, teams


def list_accounts(
    ladder: Ladder, caller: Caller, request: pb.ListAccountsRequest
) -> pb.ListAccountsResponse:
    sought = text.key_of(request.search)
    keys = (accounts.c.key, accounts.c.full_key, teams.c.key)
    query = PROFILES.where(sa.or_(*(key.contains(sought, autoescape=True) for key in keys)))
    with ladder.database.reading() as db:
        rows = db.execute(page(query.order_by(accounts.c.key), request)).all()
        return pb.ListAccountsResponse(accounts=describe_accounts(db, rows), total=count(db, query))


def update_account(
    ladder: Ladder, caller: Caller, request: pb.UpdateAccountRequest
) -> pb.UpdateAccountResponse:
    with ladder.database.writing() as db:
        account = fetch(db, accounts, request.account_id, "account")
        if request.HasField("admin"):
            update(db, accounts, account.id, admin=request.admin)
        if request.HasField("disabled"):
            update(db, accounts, account.id, disabled=request.disabled)
        if request.disabled:
            revoke(db, account.id, "session", "token")
        if request.HasField("team"):
            move_accounts(db, {account.id: named_team(db, team_name(request.team))})
        if not count(db, accounts.select().filter_by(admin=True, disabled=False)):
            raise LeitaiError("LAST_ADMIN", "That is the only admin. Make another one first.")
        return pb.UpdateAccountResponse(account=describe_account(db, account.id))


def reset_password(
    ladder: Ladder, caller: Caller, request: pb.ResetPasswordRequest
) -> pb.ResetPasswordResponse:
    with ladder.database.writing() as db:
        account = fetch(db, accounts, request.account_id, "account")
        if account.disabled:
            raise LeitaiError("ACCOUNT_DISABLED", f"{account.name} is disabled. Enable it first.")
        update(db, accounts, account.id, password_hash=None)
        revoke(db, account.id, "session", "token", "password", "team")
        return pb.ResetPasswordResponse(code=issue(db, "password", account.id, ladder.now()))


def create_invitation(
    ladder: Ladder, caller: Caller, request: pb.CreateInvitationRequest
) -> pb.CreateInvitationResponse:
    with ladder.database.writing() as db:
        code = issue(db, "invitation", caller.account_id, ladder.now(), uses=request.uses or 1)
    return pb.CreateInvitationResponse(code=code)


def import_roster(
    ladder: Ladder, caller: Caller, request: pb.ImportRosterRequest
) -> pb.ImportRosterResponse:
    rows, now = read_roster(request.csv), ladder.now()
    with ladder.database.writing() as db:
        # Named teams are made first, so that nobody's own team takes one of their names.
        named = {row.team: named_team(db, row.team) for row in rows if row.team}
        ids = [_enrol(db, row, named.get(row.team), now) for row in rows]
        moves = {it: named[row.team] for it, row in zip(ids, rows, strict=True) if row.team}
        move_accounts(db, moves)
        _fix_teams(db, set(named.values()), set(moves))
        for account_id, row in zip(ids, rows, strict=True):
            profile = db.execute(PROFILES.where(accounts.c.id == account_id)).one()
            row.full_name, row.team = profile.full_name, profile.team
            if profile.password_hash is None:
                row.code = issue(db, "password", account_id, now)
    return pb.ImportRosterResponse(rows=rows)


def _enrol(db: sa.Connection, row: pb.RosterRow, team_id: int | None, now: float) -> int:
    account = find_account(db, row.name)
    row.created = account is None
    account_id: int = account.id if account else add_account(db, row.name, now, team_id)
    if row.full_name:
        full_key = text.key_of(row.full_name)
        update(db, accounts, account_id, full_name=row.full_name, full_key=full_key)
    return account_id


def _fix_teams(db: sa.Connection, team_ids: set[int], listed: set[int]) -> None:
    """A name in a roster may happen to be that of a team which someone else has made."""
    for member in db.execute(PROFILES.where(teams.c.id.in_(team_ids), ~teams.c.fixed)):
        if member.id not in listed:
            raise LeitaiError(
                "BAD_ROSTER",
                f"There already is a team {member.team}, and its member {member.name} is not in "
                "it in the roster. List them so, or give the roster's team another name.",
            )
    db.execute(teams.update().where(teams.c.id.in_(team_ids)).values(fixed=True))

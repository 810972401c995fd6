"""Admins' account management: listing, editing, password resets and invitations."""

import sqlalchemy as sa

from leitai.v1 import accounts_pb2 as pb
from leitai_core.errors import LeitaiError
from leitai_ladder import text
from leitai_ladder.accounts import membership
from leitai_ladder.accounts.credentials import issue, revoke
from leitai_ladder.accounts.profiles import PROFILES, describe_account, describe_accounts
from leitai_ladder.context import Caller, Ladder, count, fetch, page, update
from leitai_ladder.site.admin_log import describe_changes, record
from leitai_ladder.tables import Row, accounts, teams
from leitai_ladder.work.enqueue import suspend_final_matches
from leitai_ladder.work.human_jobs import drop_games_of


def list_accounts(
    ladder: Ladder, caller: Caller, request: pb.ListAccountsRequest
) -> pb.ListAccountsResponse:
    search = text.key_of(request.search)
    keys = (accounts.c.key, accounts.c.full_key, teams.c.key)
    query = PROFILES.where(sa.or_(*(key.contains(search, autoescape=True) for key in keys)))
    with ladder.database.reading() as db:
        rows = db.execute(page(query.order_by(accounts.c.key), request)).all()
        return pb.ListAccountsResponse(accounts=describe_accounts(db, rows), total=count(db, query))


def get_account(
    ladder: Ladder, caller: Caller, request: pb.GetAccountRequest
) -> pb.GetAccountResponse:
    with ladder.database.reading() as db:
        return pb.GetAccountResponse(account=describe_account(db, request.account_id))


def update_account(
    ladder: Ladder, caller: Caller, request: pb.UpdateAccountRequest
) -> pb.UpdateAccountResponse:
    with ladder.database.writing() as db:
        before = describe_account(db, request.account_id)
        account = fetch(db, accounts, request.account_id)
        if request.HasField("admin"):
            update(db, accounts, account.id, admin=request.admin)
        if request.HasField("disabled"):
            update(db, accounts, account.id, disabled=request.disabled)
        if request.disabled:
            revoke(db, account.id, "session", "token")
            drop_games_of(db, account.id)
        if request.HasField("team"):
            membership.move_accounts(db, {account.id: _destination(db, account, request.team)})
        require_an_admin(db)
        suspend_final_matches(db)
        after = describe_account(db, account.id)
        if changed := describe_changes(_editable(before), _editable(after)):
            record(ladder, db, caller, f"Changed the account's {changed}.", account.id)
        return pb.UpdateAccountResponse(account=after)


def require_an_admin(db: sa.Connection) -> None:
    if not count(db, accounts.select().filter_by(admin=True, disabled=False)):
        raise LeitaiError("LAST_ADMIN", "That is the only admin. Make another one first.")


def reset_password(
    ladder: Ladder, caller: Caller, request: pb.ResetPasswordRequest
) -> pb.ResetPasswordResponse:
    with ladder.database.writing() as db:
        account = fetch(db, accounts, request.account_id)
        if account.disabled:
            raise LeitaiError("ACCOUNT_DISABLED", f"{account.name} is disabled. Enable it first.")
        # Whoever took the account over may have connected an identity of their own.
        update(db, accounts, account.id, password_hash=None, identity=None)
        revoke(db, account.id, "session", "token", "password", "team")
        record(ladder, db, caller, "Reset the account's password.", account.id)
        return pb.ResetPasswordResponse(code=issue(db, "password", account.id, ladder.now()))


def create_invitation(
    ladder: Ladder, caller: Caller, request: pb.CreateInvitationRequest
) -> pb.CreateInvitationResponse:
    uses = request.uses or 1
    with ladder.database.writing() as db:
        code = issue(db, "invitation", caller.account_id, ladder.now(), uses=uses)
        record(ladder, db, caller, f"Made an invitation for {uses:,}.")
    return pb.CreateInvitationResponse(code=code)


def _destination(db: sa.Connection, account: Row, team: str) -> int:
    if team.strip():
        return membership.find_or_create_team(db, membership.team_name(team))
    if membership.sole_member(db, account.team_id):
        return int(account.team_id)
    return membership.create_solo_team(db, account.name)


def _editable(account: pb.Account) -> dict[str, object]:
    return {"admin": account.admin, "disabled": account.disabled, "team": account.team.name}

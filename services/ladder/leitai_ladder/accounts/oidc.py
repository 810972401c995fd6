"""Signs in with an OpenID Connect identity that the site has already verified."""

import itertools

import sqlalchemy as sa

from leitai.v1 import accounts_pb2 as pb
from leitai_core.errors import Blame, LeitaiError
from leitai_ladder import text
from leitai_ladder.accounts import authentication
from leitai_ladder.accounts.credentials import issue, revoke
from leitai_ladder.context import Caller, Ladder, fetch, update
from leitai_ladder.tables import Row, accounts


def sign_in_externally(
    ladder: Ladder, caller: Caller, request: pb.SignInExternallyRequest
) -> pb.SignInExternallyResponse:
    if not (request.issuer and request.subject):
        raise LeitaiError("BAD_REQUEST", "Give an issuer and a subject.")
    identity, now = f"{request.issuer} {request.subject}", ladder.now()
    with ladder.database.writing() as db:
        account = db.execute(accounts.select().filter_by(identity=identity)).first()
        if account is None:
            account = _account_for(db, caller, request, now)
            update(db, accounts, account.id, identity=identity)
            revoke(db, account.id, "password")
        elif caller.account_id not in (0, account.id):
            message = f"That identity belongs to the account {account.name}. Sign out to use it."
            raise LeitaiError("IDENTITY_TAKEN", message, Blame.FORBIDDEN)
        authentication.require_enabled(account)
        return pb.SignInExternallyResponse(session=issue(db, "session", account.id, now))


def _account_for(
    db: sa.Connection, caller: Caller, request: pb.SignInExternallyRequest, now: float
) -> Row:
    """Return the account for a new identity: the caller's, an unclaimed one or a new one."""
    if caller.account_id:
        return _own_account(db, caller, request.issuer)
    if request.email and (account := authentication.find_account(db, request.email)):
        # Anyone can sign up under an address, so a name alone does not show whose the account is.
        if account.admin or not authentication.is_unclaimed(account):
            raise LeitaiError(
                "NAME_TAKEN",
                f"There already is an account {account.name}. If it is yours, sign in to it, and "
                "connect it on its account page. If not, ask the organiser.",
            )
        return account
    if not request.username:
        message = "No account has this identity. Give a username to make one."
        raise LeitaiError("NO_ACCOUNT", message, Blame.MISSING)
    authentication.require_may_sign_up(db, request.invitation, now)
    if authentication.is_account_name(request.email):
        name = authentication.account_name(request.email)
    else:
        name = _free_name(db, request.username)
    account_id = authentication.add_account(db, name, now)
    authentication.set_full_name(db, account_id, text.cleaned(request.full_name, 200))
    return fetch(db, accounts, account_id)


def _own_account(db: sa.Connection, caller: Caller, issuer: str) -> Row:
    account = fetch(db, accounts, caller.account_id)
    # Otherwise someone with a stolen session could lock out an owner who has no password.
    if (account.identity or "").startswith(f"{issuer} "):
        raise LeitaiError(
            "ALREADY_CONNECTED",
            "This account is connected to another identity. To change that, ask the organiser to "
            "reset its password.",
            Blame.FORBIDDEN,
        )
    return account


def _free_name(db: sa.Connection, username: str) -> str:
    # Drop the domain, so that an unverified address cannot pass for a verified one.
    local_part = username.partition("@")[0]
    stem = authentication.name_from(local_part)[: authentication.MAX_NAME_LENGTH - 8]
    stem = stem if authentication.is_account_name(stem) else "entrant"
    names = (stem if n == 1 else f"{stem}{n}" for n in itertools.count(1))
    return next(name for name in names if not authentication.find_account(db, name))

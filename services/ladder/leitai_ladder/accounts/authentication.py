"""Creates accounts, and handles sign-up, sign-in, passwords and API tokens."""

import unicodedata

import sqlalchemy as sa

from leitai.v1 import accounts_pb2 as pb
from leitai_core.errors import Blame, LeitaiError
from leitai_ladder import text
from leitai_ladder.accounts.credentials import hash_password, issue, redeem, revoke, verify_password
from leitai_ladder.accounts.membership import create_solo_team, next_join_order
from leitai_ladder.context import Caller, Ladder, fetch, insert, timestamp, unknown, update
from leitai_ladder.site.settings import site_settings
from leitai_ladder.tables import Row, accounts, credentials

MAX_NAME_LENGTH = 64
_MAX_TOKENS = 100


def is_account_name(given: str) -> bool:
    name = _normalise_name(given)
    is_well_formed = name[:1].isalnum() and all(map(_is_name_character, name))
    return is_well_formed and len(name) <= MAX_NAME_LENGTH


def account_name(given: str) -> str:
    name = _normalise_name(given)
    if not is_account_name(name):
        raise LeitaiError(
            "BAD_NAME",
            f"{name[:80]!r} cannot be an account's name. Use up to {MAX_NAME_LENGTH} letters, "
            "digits and . _ - + @ ', with no spaces, and start with a letter or a digit.",
        )
    return name


def name_from(full_name: str) -> str:
    """Derive an account name from a full name: fay.wren for Fay Wren."""
    spaced = (it if _is_name_character(it) else " " for it in _normalise_name(full_name).lower())
    return ".".join("".join(spaced).split())


def find_account(db: sa.Connection, name: str) -> Row | None:
    return db.execute(accounts.select().filter_by(key=text.key_of(_normalise_name(name)))).first()


def is_unclaimed(account: Row) -> bool:
    """Return whether the account has neither a password nor an identity to sign in with."""
    return account.password_hash is None and account.identity is None


def set_full_name(db: sa.Connection, account_id: int, full_name: str) -> None:
    update(db, accounts, account_id, full_name=full_name, full_key=text.key_of(full_name))


def add_account(
    db: sa.Connection, name: str, now: float, team_id: int | None = None, **columns: object
) -> int:
    team_id = team_id or create_solo_team(db, name)
    columns |= {"key": text.key_of(name), "joined": next_join_order(db, team_id)}
    return insert(db, accounts, name=name, team_id=team_id, created_at=now, **columns)


def require_may_sign_up(db: sa.Connection, invitation: str, now: float) -> None:
    """Enforce the site's sign-up policy, and use up the invitation if one is needed."""
    policy = site_settings(db).sign_up
    if policy == "closed":
        message = "This site takes no sign-ups. Ask the organiser for an account."
        raise LeitaiError("SIGN_UP_CLOSED", message, Blame.FORBIDDEN)
    if policy == "invitation":
        if not invitation.strip():
            message = "This site needs an invitation. Ask the organiser for one."
            raise LeitaiError("INVITATION_NEEDED", message, Blame.FORBIDDEN)
        redeem(db, invitation, "invitation", now)


def require_enabled(account: Row) -> None:
    if account.disabled:
        message = "This account is disabled. Ask the organiser."
        raise LeitaiError("ACCOUNT_DISABLED", message, Blame.FORBIDDEN)


def sign_up(ladder: Ladder, caller: Caller, request: pb.SignUpRequest) -> pb.SignUpResponse:
    name, password_hash = account_name(request.name), hash_password(request.password)
    now = ladder.now()
    with ladder.database.writing() as db:
        require_may_sign_up(db, request.invitation, now)
        if find_account(db, name):
            raise LeitaiError("NAME_TAKEN", f"The name {name} is taken. Sign in, or pick another.")
        account_id = add_account(db, name, now, password_hash=password_hash)
        return pb.SignUpResponse(session=issue(db, "session", account_id, now))


def sign_in(ladder: Ladder, caller: Caller, request: pb.SignInRequest) -> pb.SignInResponse:
    with ladder.database.reading() as db:
        account = find_account(db, request.name)
    is_right = verify_password(request.password, account.password_hash if account else None)
    if not (is_right and account):
        raise wrong_password("The name or the password is wrong.")
    require_enabled(account)
    with ladder.database.writing() as db:
        _require_unchanged(db, account)
        return pb.SignInResponse(session=issue(db, "session", account.id, ladder.now()))


def sign_out(ladder: Ladder, caller: Caller, request: pb.SignOutRequest) -> None:
    with ladder.database.writing() as db:
        db.execute(credentials.delete().filter_by(id=caller.credential_id))


def set_password(
    ladder: Ladder, caller: Caller, request: pb.SetPasswordRequest
) -> pb.SetPasswordResponse:
    account = None if request.code else _check_old_password(ladder, caller, request.old_password)
    password_hash, now = hash_password(request.password), ladder.now()
    with ladder.database.writing() as db:
        if account:
            _require_unchanged(db, account)
            account_id = account.id
        else:
            account_id = redeem(db, request.code, "password", now).account_id
            revoke(db, account_id, "token")
        revoke(db, account_id, "session", "password")
        update(db, accounts, account_id, password_hash=password_hash)
        return pb.SetPasswordResponse(session=issue(db, "session", account_id, now))


def create_token(
    ladder: Ladder, caller: Caller, request: pb.CreateTokenRequest
) -> pb.CreateTokenResponse:
    label = text.line(request.label, "The label", 80, may_be_empty=True)
    with ladder.database.writing() as db:
        if len(_tokens(db, caller)) >= _MAX_TOKENS:
            message = f"An account may have {_MAX_TOKENS} tokens. Revoke one first."
            raise LeitaiError("TOO_MANY_TOKENS", message)
        secret = issue(db, "token", caller.account_id, ladder.now(), label=label)
        return pb.CreateTokenResponse(token=_tokens(db, caller)[-1], secret=secret)


def list_tokens(
    ladder: Ladder, caller: Caller, request: pb.ListTokensRequest
) -> pb.ListTokensResponse:
    with ladder.database.reading() as db:
        return pb.ListTokensResponse(tokens=_tokens(db, caller))


def revoke_token(ladder: Ladder, caller: Caller, request: pb.RevokeTokenRequest) -> None:
    own_tokens = credentials.delete().filter_by(account_id=caller.account_id, kind="token")
    with ladder.database.writing() as db:
        if not db.execute(own_tokens.filter_by(id=request.token_id)).rowcount:
            raise unknown("token", request.token_id)


def _tokens(db: sa.Connection, caller: Caller) -> list[pb.Token]:
    own_tokens = credentials.select().filter_by(account_id=caller.account_id, kind="token")
    return [
        pb.Token(id=row.id, label=row.label, created_at=timestamp(row.created_at))
        for row in db.execute(own_tokens.order_by(credentials.c.id))
    ]


def _check_old_password(ladder: Ladder, caller: Caller, password: str) -> Row:
    caller.require_account()
    with ladder.database.reading() as db:
        account = fetch(db, accounts, caller.account_id)
    if not verify_password(password, account.password_hash):
        raise wrong_password("The old password is wrong.")
    return account


def _require_unchanged(db: sa.Connection, account: Row) -> None:
    """Fail if the password changed after it was checked, which is too slow to do under the lock."""
    if fetch(db, accounts, account.id).password_hash != account.password_hash:
        raise wrong_password("The password has just been changed.")


def _normalise_name(name: str) -> str:
    """Normalise a name, and straighten the curly apostrophe that phones and spreadsheets type."""
    return unicodedata.normalize("NFC", name.strip()).replace("\u2019", "'")


def _is_name_character(character: str) -> bool:
    # Many scripts write their vowels as marks.
    return unicodedata.category(character)[0] in "LMN" or character in "._-+@'"


def wrong_password(what: str) -> LeitaiError:
    message = f"{what} Try again, or ask the organiser to reset it."
    return LeitaiError("WRONG_PASSWORD", message, Blame.FORBIDDEN)

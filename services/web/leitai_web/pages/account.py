"""One's own account: its password and tokens, and deleting it."""

from starlette.responses import Response

from leitai.v1 import accounts_pb2 as pb
from leitai_web import passwords
from leitai_web.pages.forms import Form, go
from leitai_web.pages.rendering import render
from leitai_web.pages.sessions import signed_in, signed_out
from leitai_web.pages.typed import Typed
from leitai_web.visit import Route, Visit, Who


async def account_page(visit: Visit, new_token: str = "", team_code: str = "") -> Response:
    ladder = visit.ladder
    return render(
        visit,
        "account",
        tokens=(await ladder.ask(ladder.accounts.ListTokens, pb.ListTokensRequest())).tokens,
        codes=await ladder.ask(ladder.accounts.ListCodes, pb.ListCodesRequest()),
        new_token=new_token,
        team_code=team_code,
    )


async def _password(visit: Visit, typed: Typed) -> Response:
    request = pb.SetPasswordRequest(password=typed["password"], old_password=typed["old_password"])
    session = (await passwords.set_password(visit, request)).session
    return signed_in(visit, session, "/account", "Your password is changed.")


async def _create_token(visit: Visit, typed: Typed) -> Response:
    request = pb.CreateTokenRequest(label=typed["label"])
    created = await visit.ladder.ask(visit.ladder.accounts.CreateToken, request)
    return await account_page(visit, new_token=created.secret)


async def _revoke_token(visit: Visit, typed: Typed) -> Response:
    await visit.ladder.send(pb.RevokeTokenRequest(token_id=visit.id("token_id")))
    return go(visit, "/account", "The token no longer works.")


async def _delete(visit: Visit, typed: Typed) -> Response:
    request = pb.DeleteAccountRequest(
        account_id=(await visit.greet()).account.id, name=typed["name"], password=typed["password"]
    )
    await passwords.delete_account(visit, request)
    return signed_out(visit, "Your account is deleted.")


_REVOKE = Form(_revoke_token, account_page)
ROUTES = (
    Route("GET", "/account", Who.ENTRANTS, account_page),
    Route("POST", "/account/password", Who.ENTRANTS, Form(_password, account_page)),
    Route("POST", "/account/tokens", Who.ENTRANTS, Form(_create_token, account_page)),
    Route("POST", "/account/tokens/{token_id}/revoke", Who.OWNERS, _REVOKE),
    Route("POST", "/account/delete", Who.ENTRANTS, Form(_delete, account_page)),
)

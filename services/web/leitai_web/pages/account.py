"""One's own password, team and tokens."""

from starlette.responses import Response

from leitai.v1 import accounts_pb2 as pb
from leitai_web import passwords
from leitai_web.pages.forms import Form, Typed, go
from leitai_web.pages.rendering import render
from leitai_web.pages.sessions import signed_in
from leitai_web.refusals import bad_request
from leitai_web.visit import Route, Visit, Who


async def _account(visit: Visit, new_token: str = "", team_code: str = "") -> Response:
    listed = await visit.ladder.ask(visit.ladder.accounts.ListTokens, pb.ListTokensRequest())
    return render(visit, "account", tokens=listed.tokens, new_token=new_token, team_code=team_code)


async def _password(visit: Visit, typed: Typed) -> Response:
    request = pb.SetPasswordRequest(password=typed["password"], old_password=typed["old_password"])
    session = (await passwords.set_password(visit, request)).session
    return signed_in(visit, session, "/account", "Your password is changed.")


async def _create_token(visit: Visit, typed: Typed) -> Response:
    request = pb.CreateTokenRequest(label=typed["label"])
    created = await visit.ladder.ask(visit.ladder.accounts.CreateToken, request)
    return await _account(visit, new_token=created.secret)


async def _revoke_token(visit: Visit, typed: Typed) -> Response:
    await visit.ladder.send(pb.RevokeTokenRequest(token_id=visit.id("token_id")))
    return go(visit, "/account", "The token no longer works.")


async def _rename_team(visit: Visit, typed: Typed) -> Response:
    await visit.ladder.send(pb.RenameTeamRequest(name=typed["name"]))
    return go(visit, "/account", "The team is renamed.")


async def _invite(visit: Visit, typed: Typed) -> Response:
    invited = await visit.ladder.ask(visit.ladder.accounts.InviteToTeam, pb.InviteToTeamRequest())
    return await _account(visit, team_code=invited.code)


async def _join(visit: Visit, typed: Typed) -> Response:
    # With no code, the ladder would take it for leaving.
    if not (code := typed["code"].strip()):
        raise bad_request("Give the code that a member of the team made for you.")
    await visit.ladder.send(pb.JoinTeamRequest(code=code))
    return go(visit, "/account", "You have joined the team.")


async def _leave(visit: Visit, typed: Typed) -> Response:
    await visit.ladder.send(pb.JoinTeamRequest())
    return go(visit, "/account", "You are now in a team of your own.")


ROUTES = (
    Route("GET", "/account", Who.ENTRANTS, _account),
    Route("POST", "/account/password", Who.ENTRANTS, Form(_password, _account)),
    Route("POST", "/account/tokens", Who.ENTRANTS, Form(_create_token, _account)),
    Route("POST", "/account/tokens/{token_id}/revoke", Who.OWNERS, Form(_revoke_token, _account)),
    Route("POST", "/account/team", Who.ENTRANTS, Form(_rename_team, _account)),
    Route("POST", "/account/team/invite", Who.ENTRANTS, Form(_invite, _account)),
    Route("POST", "/account/team/join", Who.ENTRANTS, Form(_join, _account)),
    Route("POST", "/account/team/leave", Who.ENTRANTS, Form(_leave, _account)),
)

"""One's own team, on the account page."""

from starlette.responses import Response

from leitai.v1 import accounts_pb2 as pb
from leitai_web.pages.account import account_page
from leitai_web.pages.forms import Form, ask_first, go
from leitai_web.pages.moves import effects_of_moving
from leitai_web.pages.typed import Typed
from leitai_web.refusals import bad_request
from leitai_web.visit import Route, Visit, Who

_WAY_BACK = "For a week you can go back from your account page, unless the team stops that."


async def _rename(visit: Visit, typed: Typed) -> Response:
    team = (await visit.greet()).account.team
    if edits := typed.edits({"name": team.name}, {"name": "Team name"}):
        await visit.ladder.send(pb.RenameTeamRequest(name=edits["name"]))
    return go(visit, "/account", "The team is renamed." if edits else "Nothing was changed.")


async def _invite(visit: Visit, typed: Typed) -> Response:
    invited = await visit.ladder.ask(visit.ladder.accounts.InviteToTeam, pb.InviteToTeamRequest())
    return await account_page(visit, team_code=invited.code)


async def _withdraw(visit: Visit, typed: Typed) -> Response:
    await visit.ladder.send(pb.WithdrawCodeRequest(code_id=visit.id("code_id")))
    back = "/admin/entrants" if typed["kind"] == "invitation" else "/account"
    return go(visit, back, "It is withdrawn.")


async def _join(visit: Visit, typed: Typed) -> Response:
    request = pb.JoinTeamRequest(code=typed["code"].strip(), back=bool(typed.choice("back")))
    # With neither, the ladder would take it for leaving.
    if not (request.code or request.back):
        raise bad_request("Give the code that a member of the team made for you.")
    account = (await visit.greet()).account
    if not typed["sure"] and (effects := await effects_of_moving(visit, account)):
        effects.append("Its members will see the bots that you bring, which leave with you again.")
        effects += [_WAY_BACK] * (len(account.team.members) > 1)
        return ask_first(visit, typed, "Join that team?", effects, yes="Join", back="/account")
    team = (await visit.ladder.ask(visit.ladder.accounts.JoinTeam, request)).team
    return go(visit, "/account", f"You have joined the team {team.name}.")


async def _leave(visit: Visit, typed: Typed) -> Response:
    account = (await visit.greet()).account
    if not typed["sure"]:
        effects = [*await effects_of_moving(visit, account), _WAY_BACK]
        question = f"Leave {account.team.name}?"
        return ask_first(visit, typed, question, effects, yes="Leave the team", back="/account")
    await visit.ladder.send(pb.JoinTeamRequest())
    return go(visit, "/account", "You are now in a team of your own.")


async def _remove(visit: Visit, typed: Typed) -> Response:
    name = typed["name"]
    if not typed["sure"]:
        effects = [
            "They get a team of their own, with the bots that they brought. The others stay.",
            "To have them back, invite them again.",
        ]
        return ask_first(visit, typed, f"Remove {name}?", effects, yes="Remove", back="/account")
    await visit.ladder.send(pb.RemoveMemberRequest(name=name))
    return go(visit, "/account", f"{name} is no longer in the team.")


ROUTES = (
    Route("POST", "/account/team", Who.ENTRANTS, Form(_rename, account_page)),
    Route("POST", "/account/team/invite", Who.ENTRANTS, Form(_invite, account_page)),
    Route("POST", "/account/team/join", Who.ENTRANTS, Form(_join, account_page)),
    Route("POST", "/account/team/leave", Who.ENTRANTS, Form(_leave, account_page)),
    Route("POST", "/account/team/remove", Who.ENTRANTS, Form(_remove, account_page)),
    Route("POST", "/codes/{code_id}/withdraw", Who.OWNERS, Form(_withdraw, account_page)),
)

"""The account page's team forms, and the warnings shown before anyone changes team."""

from functools import partial

from starlette.responses import Response

from leitai.v1 import accounts_pb2 as pb
from leitai.v1.entries_pb2 import ListEntriesRequest
from leitai_web.context import Access, RequestContext, Route
from leitai_web.errors import bad_request
from leitai_web.pages.account import account_page
from leitai_web.ui.forms import Form, confirmation_page, redirect
from leitai_web.ui.submitted_form import SubmittedForm

_confirm = partial(confirmation_page, back="/account")
_CAN_RETURN = "For a week you can go back from your account page, unless the team stops that."


async def effects_of_moving(ctx: RequestContext, account: pb.Account) -> list[str]:
    """Describe what happens to an account's bots and team if it moves, which may be nothing."""
    is_own = account.id == (await ctx.get_site()).account.id
    request = ListEntriesRequest(account_id=0 if is_own else account.id)
    listed = await ctx.ladder.call(ctx.ladder.entries.ListEntries, request)
    team, person = account.team, "you" if is_own else account.name
    goes, stays = list[str](), list[str]()
    for entry in (each for each in listed.entries if each.team_id == team.id):
        is_theirs = len(team.members) == 1 or entry.brought_by == account.id
        (goes if is_theirs else stays).append(entry.name)
    effects = []
    if goes:
        effects.append(f"These bots go with {person}, with their sources: {', '.join(goes)}.")
    if stays:
        names = ", ".join(stays)
        effects.append(f"These stay behind, and {person} can no longer open them: {names}.")
    if others := [name for name in team.members if name != account.name]:
        effects.append(f"The team {team.name} goes on with {', '.join(others)}.")
    return effects


async def effects_of_sharing(ctx: RequestContext, team: str) -> str:
    """Describe who would see a bot that is given to the team of that name."""
    request = pb.ListAccountsRequest(search=team, limit=1000)
    listed = await ctx.ladder.call(ctx.ladder.accounts.ListAccounts, request)
    for account in listed.accounts:
        if account.team.name.casefold() == " ".join(team.split()).casefold():
            members = ", ".join(account.team.members)
            return f"In {account.team.name}, bots are shared with {members}."
    return f"Nobody is in a team called {team} now. Check the spelling."


async def _rename(ctx: RequestContext, form: SubmittedForm) -> Response:
    team = (await ctx.get_site()).account.team
    if edits := form.edits({"name": team.name}, {"name": "Team name"}):
        await ctx.ladder.send(pb.RenameTeamRequest(name=edits["name"]))
    return redirect(ctx, "/account", "The team is renamed." if edits else "Nothing was changed.")


async def _invite(ctx: RequestContext, form: SubmittedForm) -> Response:
    invited = await ctx.ladder.call(ctx.ladder.accounts.InviteToTeam, pb.InviteToTeamRequest())
    return await account_page(ctx, team_code=invited.code)


async def _withdraw(ctx: RequestContext, form: SubmittedForm) -> Response:
    await ctx.ladder.send(pb.WithdrawCodeRequest(code_id=ctx.id("code_id")))
    back = "/admin/entrants" if form["kind"] == "invitation" else "/account"
    return redirect(ctx, back, "It is withdrawn.")


async def _join(ctx: RequestContext, form: SubmittedForm) -> Response:
    request = pb.JoinTeamRequest(code=form["code"].strip(), back=bool(form.choice("back")))
    # The ladder treats a request with neither as leaving the team.
    if not (request.code or request.back):
        raise bad_request("Give the code that a member of the team made for you.")
    account = (await ctx.get_site()).account
    if not form["sure"] and (effects := await effects_of_moving(ctx, account)):
        effects.append("Its members will see the bots that you bring, which leave with you again.")
        effects += [_CAN_RETURN] * (len(account.team.members) > 1)
        return _confirm(ctx, form, "Join that team?", effects, yes="Join")
    team = (await ctx.ladder.call(ctx.ladder.accounts.JoinTeam, request)).team
    return redirect(ctx, "/account", f"You have joined the team {team.name}.")


async def _leave(ctx: RequestContext, form: SubmittedForm) -> Response:
    account = (await ctx.get_site()).account
    if not form["sure"]:
        effects = [*await effects_of_moving(ctx, account), _CAN_RETURN]
        question = f"Leave {account.team.name}?"
        return _confirm(ctx, form, question, effects, yes="Leave the team")
    await ctx.ladder.send(pb.JoinTeamRequest())
    return redirect(ctx, "/account", "You are now in a team of your own.")


async def _remove(ctx: RequestContext, form: SubmittedForm) -> Response:
    name = form["name"]
    if not form["sure"]:
        effects = [
            "They get a team of their own, with the bots that they brought. The others stay.",
            "To have them back, invite them again.",
        ]
        return _confirm(ctx, form, f"Remove {name}?", effects, yes="Remove")
    await ctx.ladder.send(pb.RemoveMemberRequest(name=name))
    return redirect(ctx, "/account", f"{name} is no longer in the team.")


ROUTES = (
    Route("POST", "/account/team", Access.ENTRANTS, Form(_rename, account_page)),
    Route("POST", "/account/team/invite", Access.ENTRANTS, Form(_invite, account_page)),
    Route("POST", "/account/team/join", Access.ENTRANTS, Form(_join, account_page)),
    Route("POST", "/account/team/leave", Access.ENTRANTS, Form(_leave, account_page)),
    Route("POST", "/account/team/remove", Access.ENTRANTS, Form(_remove, account_page)),
    Route("POST", "/codes/{code_id}/withdraw", Access.OWNERS, Form(_withdraw, account_page)),
)

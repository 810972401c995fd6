"""Admin pages for accounts: the list, invitations, and editing, resetting or deleting one."""

from starlette.responses import Response

from leitai.v1 import accounts_pb2 as pb
from leitai.v1.entries_pb2 import ListEntriesRequest
from leitai_web import bodies
from leitai_web.context import Access, RequestContext, Route
from leitai_web.pages.team import effects_of_moving, effects_of_sharing
from leitai_web.ui.forms import Form, confirmation_page, redirect
from leitai_web.ui.rendering import Paging, render
from leitai_web.ui.submitted_form import SubmittedForm

_ENTRANTS = "/admin/entrants"


async def entrants_page(ctx: RequestContext, invitation: str = "") -> Response:
    ladder = ctx.ladder
    paging, search = Paging.of(ctx), ctx.request.query_params.get("search", "").strip()
    request = pb.ListAccountsRequest(search=search, offset=paging.offset, limit=paging.size)
    return render(
        ctx,
        "admin/entrants",
        listed=await ladder.call(ladder.accounts.ListAccounts, request),
        codes=(await ladder.call(ladder.accounts.ListCodes, pb.ListCodesRequest())).codes,
        paging=paging,
        invitation=invitation,
        roster_bytes=bodies.ROSTER_BYTES,
    )


async def _invite(ctx: RequestContext, form: SubmittedForm) -> Response:
    request = pb.CreateInvitationRequest(uses=form.number("uses", "How many people"))
    invited = await ctx.ladder.call(ctx.ladder.accounts.CreateInvitation, request)
    return await entrants_page(ctx, f"{ctx.origin}/sign-up?invitation={invited.code}")


async def _account(ctx: RequestContext) -> pb.Account:
    request = pb.GetAccountRequest(account_id=ctx.id("account_id"))
    return (await ctx.ladder.call(ctx.ladder.accounts.GetAccount, request)).account


async def _account_page(ctx: RequestContext) -> Response:
    ladder, account = ctx.ladder, await _account(ctx)
    request = ListEntriesRequest(account_id=account.id)
    listed = await ladder.call(ladder.entries.ListEntries, request)
    by_id = {season.id: season for season in await ladder.list_seasons()}
    return render(ctx, "admin/account", account=account, entries=listed.entries, seasons=by_id)


async def _update(ctx: RequestContext, form: SubmittedForm) -> Response:
    request = pb.UpdateAccountRequest(
        account_id=ctx.id("account_id"),
        admin=form.choice("admin"),
        disabled=form.choice("disabled"),
    )
    account = (await ctx.ladder.call(ctx.ladder.accounts.UpdateAccount, request)).account
    is_demoted = account.id == (await ctx.get_site()).account.id and not account.admin
    back = "/" if is_demoted else f"{_ENTRANTS}/{account.id}"
    return redirect(ctx, back, f"The account {account.name} is changed.")


async def _move(ctx: RequestContext, form: SubmittedForm) -> Response:
    account = await _account(ctx)
    back = f"{_ENTRANTS}/{account.id}"
    if not (edits := form.edits({"team": account.team.name}, {"team": "Team"})):
        return redirect(ctx, back, "Nothing was changed.")
    team = edits["team"].strip()
    if not form["sure"]:
        effects = await effects_of_moving(ctx, account)
        effects += [await effects_of_sharing(ctx, team)] if team else []
        effects.append(f"To undo it, move {account.name} back to {account.team.name}.")
        question = f"Move {account.name} to {team or 'a team of their own'}?"
        return confirmation_page(ctx, form, question, effects, yes="Move", back=back)
    request = pb.UpdateAccountRequest(account_id=account.id, team=team)
    moved = (await ctx.ladder.call(ctx.ladder.accounts.UpdateAccount, request)).account
    notice = f"{moved.name} is moved from {account.team.name} to {moved.team.name}."
    return redirect(ctx, back, notice)


async def _reset(ctx: RequestContext, form: SubmittedForm) -> Response:
    account = await _account(ctx)
    request = pb.ResetPasswordRequest(account_id=account.id)
    reset = await ctx.ladder.call(ctx.ladder.accounts.ResetPassword, request)
    # This page makes no more calls, since an admin may have just ended their own session.
    link = f"{ctx.origin}/welcome/{reset.code}"
    return render(ctx, "admin/link", link=link, name=account.name)


async def _delete(ctx: RequestContext, form: SubmittedForm) -> Response:
    request = pb.DeleteAccountRequest(account_id=ctx.id("account_id"), name=form["name"])
    await ctx.ladder.send(request)
    return redirect(ctx, _ENTRANTS, "The account is deleted.")


_ACCOUNT = f"{_ENTRANTS}/{{account_id}}"
ROUTES = (
    Route("GET", _ENTRANTS, Access.ADMINS, entrants_page),
    Route("POST", "/admin/invitations", Access.ADMINS, Form(_invite, entrants_page)),
    Route("GET", _ACCOUNT, Access.ADMINS, _account_page),
    Route("POST", _ACCOUNT, Access.ADMINS, Form(_update, _account_page)),
    Route("POST", f"{_ACCOUNT}/move", Access.ADMINS, Form(_move, _account_page)),
    Route("POST", f"{_ACCOUNT}/reset", Access.ADMINS, Form(_reset, _account_page)),
    Route("POST", f"{_ACCOUNT}/delete", Access.ADMINS, Form(_delete, _account_page)),
)

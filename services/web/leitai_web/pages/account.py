"""The account page (password, API tokens and deletion), and accepting the site's rules."""

from starlette.responses import Response

from leitai.v1 import accounts_pb2 as pb
from leitai_web import actions
from leitai_web.context import Access, RequestContext, Route
from leitai_web.pages.sign_in import signed_in, signed_out
from leitai_web.ui.forms import Form, redirect
from leitai_web.ui.rendering import render
from leitai_web.ui.submitted_form import SubmittedForm


async def account_page(ctx: RequestContext, new_token: str = "", team_code: str = "") -> Response:
    ladder = ctx.ladder
    return render(
        ctx,
        "account",
        tokens=(await ladder.call(ladder.accounts.ListTokens, pb.ListTokensRequest())).tokens,
        codes=await ladder.call(ladder.accounts.ListCodes, pb.ListCodesRequest()),
        new_token=new_token,
        team_code=team_code,
    )


async def _password(ctx: RequestContext, form: SubmittedForm) -> Response:
    request = pb.SetPasswordRequest(password=form["password"], old_password=form["old_password"])
    session = (await actions.set_password(ctx, request)).session
    return signed_in(ctx, session, "/account", "Your password is changed.")


async def _create_token(ctx: RequestContext, form: SubmittedForm) -> Response:
    request = pb.CreateTokenRequest(label=form["label"])
    created = await ctx.ladder.call(ctx.ladder.accounts.CreateToken, request)
    return await account_page(ctx, new_token=created.secret)


async def _revoke_token(ctx: RequestContext, form: SubmittedForm) -> Response:
    await ctx.ladder.send(pb.RevokeTokenRequest(token_id=ctx.id("token_id")))
    return redirect(ctx, "/account", "The token no longer works.")


async def _delete(ctx: RequestContext, form: SubmittedForm) -> Response:
    request = pb.DeleteAccountRequest(
        account_id=(await ctx.get_site()).account.id, name=form["name"], password=form["password"]
    )
    await actions.delete_account(ctx, request)
    return signed_out(ctx, "Your account is deleted.")


async def _rules_page(ctx: RequestContext) -> Response:
    return render(ctx, "rules")


async def _accept_rules(ctx: RequestContext, form: SubmittedForm) -> Response:
    await ctx.ladder.send(pb.AcceptRulesRequest(rules_digest=form["rules_digest"]))
    return redirect(ctx, "/entries", "You have accepted the rules.")


_REVOKE = Form(_revoke_token, account_page)
ROUTES = (
    Route("GET", "/account", Access.ENTRANTS, account_page),
    Route("POST", "/account/password", Access.ENTRANTS, Form(_password, account_page)),
    Route("POST", "/account/tokens", Access.ENTRANTS, Form(_create_token, account_page)),
    Route("POST", "/account/tokens/{token_id}/revoke", Access.OWNERS, _REVOKE),
    Route("POST", "/account/delete", Access.ENTRANTS, Form(_delete, account_page)),
    Route("GET", "/rules", Access.ANYONE, _rules_page),
    Route("POST", "/rules", Access.ENTRANTS, Form(_accept_rules, _rules_page)),
)

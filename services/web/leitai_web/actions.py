"""Actions that pages and the API share, so that both apply the same rate limits and checks.

These are the calls that take a password, and publishing a game.
"""

from leitai.v1 import accounts_pb2 as pb
from leitai.v1.site_pb2 import AppendAdminLogRequest
from leitai_web.clients.registry import Game
from leitai_web.context import Access, RequestContext


async def sign_up(ctx: RequestContext, request: pb.SignUpRequest) -> pb.SignUpResponse:
    with ctx.app.throttle.signing_up(ctx.address):
        return await ctx.ladder.call(ctx.ladder.accounts.SignUp, request)


async def sign_in(ctx: RequestContext, request: pb.SignInRequest) -> pb.SignInResponse:
    with ctx.app.throttle.signing_in(ctx.address, request.name):
        return await ctx.ladder.call(ctx.ladder.accounts.SignIn, request)


async def delete_account(
    ctx: RequestContext, request: pb.DeleteAccountRequest
) -> pb.DeleteAccountResponse:
    name = (await ctx.get_site()).account.name if request.password else ""
    with ctx.app.throttle.signing_in(ctx.address, name or None):
        return await ctx.ladder.call(ctx.ladder.accounts.DeleteAccount, request)


async def set_password(
    ctx: RequestContext, request: pb.SetPasswordRequest
) -> pb.SetPasswordResponse:
    name = None if request.code else (await ctx.get_site()).account.name or None
    with ctx.app.throttle.signing_in(ctx.address, name):
        return await ctx.ladder.call(ctx.ladder.accounts.SetPassword, request)


async def publish(ctx: RequestContext, archive: bytes) -> Game:
    await ctx.require(Access.ADMINS)
    game = await ctx.app.games.publish(archive)
    what = f"Published {game.slug} {game.release.version}, {game.release.release_digest}."
    await ctx.ladder.send(AppendAdminLogRequest(what=what))
    return game

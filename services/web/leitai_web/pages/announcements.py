"""The announcements page, where admins also post and delete them."""

from starlette.responses import Response

from leitai.v1 import site_pb2 as pb
from leitai_web.context import Access, RequestContext, Route
from leitai_web.ui.forms import Form, redirect
from leitai_web.ui.rendering import Paging, render
from leitai_web.ui.submitted_form import SubmittedForm


async def _announcements(ctx: RequestContext) -> Response:
    paging = Paging.of(ctx)
    request = pb.ListAnnouncementsRequest(offset=paging.offset, limit=paging.size)
    listed = await ctx.ladder.call(ctx.ladder.site.ListAnnouncements, request)
    return render(ctx, "announcements", listed=listed, paging=paging)


async def _announce(ctx: RequestContext, form: SubmittedForm) -> Response:
    await ctx.ladder.send(pb.CreateAnnouncementRequest(text=form["text"]))
    return redirect(ctx, "/announcements", "It is announced.")


async def _delete(ctx: RequestContext, form: SubmittedForm) -> Response:
    await ctx.ladder.send(pb.DeleteAnnouncementRequest(announcement_id=ctx.id("announcement_id")))
    return redirect(ctx, "/announcements", "It is deleted. The admins' log still has its text.")


_DELETE = Form(_delete, _announcements)
ROUTES = (
    Route("GET", "/announcements", Access.ANYONE, _announcements),
    Route("POST", "/announcements", Access.ADMINS, Form(_announce, _announcements)),
    Route("POST", "/announcements/{announcement_id}/delete", Access.ADMINS, _DELETE),
)

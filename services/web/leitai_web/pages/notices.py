"""What the organisers tell everyone: the site's rules, and announcements."""

from starlette.responses import Response

from leitai.v1 import site_pb2 as pb
from leitai.v1.accounts_pb2 import AcceptRulesRequest
from leitai_web.pages.forms import Form, go
from leitai_web.pages.rendering import Paging, render
from leitai_web.pages.typed import Typed
from leitai_web.visit import Route, Visit, Who


async def _rules(visit: Visit) -> Response:
    return render(visit, "rules")


async def _accept(visit: Visit, typed: Typed) -> Response:
    await visit.ladder.send(AcceptRulesRequest(rules_digest=typed["rules_digest"]))
    return go(visit, "/entries", "You have accepted the rules.")


async def _announcements(visit: Visit) -> Response:
    paging = Paging.of(visit)
    request = pb.ListAnnouncementsRequest(offset=paging.offset, limit=paging.size)
    listed = await visit.ladder.ask(visit.ladder.site.ListAnnouncements, request)
    return render(visit, "announcements", listed=listed, paging=paging)


async def _announce(visit: Visit, typed: Typed) -> Response:
    await visit.ladder.send(pb.CreateAnnouncementRequest(text=typed["text"]))
    return go(visit, "/announcements", "It is announced.")


async def _delete(visit: Visit, typed: Typed) -> Response:
    request = pb.DeleteAnnouncementRequest(announcement_id=visit.id("announcement_id"))
    await visit.ladder.send(request)
    return go(visit, "/announcements", "It is deleted. The admins' log still has its text.")


_DELETE = Form(_delete, _announcements)
ROUTES = (
    Route("GET", "/rules", Who.ANYONE, _rules),
    Route("POST", "/rules", Who.ENTRANTS, Form(_accept, _rules)),
    Route("GET", "/announcements", Who.ANYONE, _announcements),
    Route("POST", "/announcements", Who.ADMINS, Form(_announce, _announcements)),
    Route("POST", "/announcements/{announcement_id}/delete", Who.ADMINS, _DELETE),
)

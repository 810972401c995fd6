"""What an admin tends across all seasons: the site's settings, its games, its queue and its log."""

from starlette.responses import Response

from leitai.v1.accounts_pb2 import Site, UpdateSiteRequest
from leitai.v1.seasons_pb2 import GetQueueRequest, ResolveJobRequest
from leitai.v1.site_pb2 import GetAdminLogRequest
from leitai_web import bodies
from leitai_web.pages.forms import Form, go
from leitai_web.pages.rendering import Paging, render
from leitai_web.pages.typed import Typed
from leitai_web.publishing import publish
from leitai_web.visit import Route, Visit, Who

_LABELS = {
    "title": "Title",
    "about": "About",
    "rules": "Rules to accept",
    "sign_up": "Who can sign up",
    "team_size": "Largest team",
}


async def _site(visit: Visit) -> Response:
    return render(visit, "admin/site")


async def _update_site(visit: Visit, typed: Typed) -> Response:
    saved, site = (await visit.greet()).site, Site()
    edits = typed.edits({name: str(getattr(saved, name)) for name in _LABELS}, _LABELS)
    for name, text in edits.items():
        setattr(site, name, typed.number(name, _LABELS[name]) if name == "team_size" else text)
    await visit.ladder.send(UpdateSiteRequest(site=site))
    return go(visit, "/admin/site", "The settings are saved." if edits else "Nothing was changed.")


async def _log(visit: Visit) -> Response:
    paging = Paging.of(visit)
    request = GetAdminLogRequest(offset=paging.offset, limit=paging.size)
    log = await visit.ladder.ask(visit.ladder.site.GetAdminLog, request)
    return render(visit, "admin/log", log=log, paging=paging)


async def _games(visit: Visit) -> Response:
    games = await visit.shared.games.active()
    return render(visit, "admin/games", games=games, game_bytes=bodies.GAME_BYTES)


async def _publish(visit: Visit, typed: Typed) -> Response:
    game = await publish(visit, typed.file)
    notice = f"New seasons of {game.slug} will play its version {game.release.version}."
    return go(visit, "/admin/games", notice)


async def _queue(visit: Visit) -> Response:
    queue = await visit.ladder.ask(visit.ladder.seasons.GetQueue, GetQueueRequest())
    return render(visit, "admin/queue", queue=queue)


async def _resolve(visit: Visit, typed: Typed) -> Response:
    request = ResolveJobRequest(job_id=visit.id("job_id"), action=typed["action"])
    request.whole_season = bool(typed.choice("whole_season"))
    await visit.ladder.send(request)
    done = "dropped" if typed["action"] == "drop" else "back in the queue"
    return go(
        visit, "/admin/queue", f"{'They are' if request.whole_season else 'The job is'} {done}."
    )


ROUTES = (
    Route("GET", "/admin/site", Who.ADMINS, _site),
    Route(
        "POST", "/admin/site", Who.ADMINS, Form(_update_site, _site, is_long=True, labels=_LABELS)
    ),
    Route("GET", "/admin/log", Who.ADMINS, _log),
    Route("GET", "/admin/games", Who.ADMINS, _games),
    Route("POST", "/admin/games", Who.ADMINS, Form(_publish, _games, bodies.GAME_BYTES)),
    Route("GET", "/admin/queue", Who.ADMINS, _queue),
    Route("POST", "/admin/queue/{job_id}", Who.ADMINS, Form(_resolve, _queue)),
)

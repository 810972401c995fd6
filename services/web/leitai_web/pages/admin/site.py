"""Admin pages for the whole site: its settings, games, job queue and audit log."""

from starlette.responses import Response

from leitai.v1.accounts_pb2 import Site, UpdateSiteRequest
from leitai.v1.seasons_pb2 import GetQueueRequest, ResolveJobRequest
from leitai.v1.site_pb2 import GetAdminLogRequest
from leitai_web import bodies
from leitai_web.actions import publish
from leitai_web.context import Access, RequestContext, Route
from leitai_web.ui.forms import Form, redirect
from leitai_web.ui.rendering import Paging, render
from leitai_web.ui.submitted_form import SubmittedForm

_NUMBERS = {
    "team_size": "Largest team",
    "human_games_per_day": "Games by hand, a day",
    "human_games_at_once": "Games by hand, at once",
    "human_wait_minutes": "Minutes to wait for a person",
    "human_game_minutes": "Minutes for a game by hand",
}
_LABELS = {
    "title": "Title",
    "about": "About",
    "rules": "Rules to accept",
    "sign_up": "Who can sign up",
    **_NUMBERS,
}


async def _site(ctx: RequestContext) -> Response:
    return render(ctx, "admin/site")


async def _update_site(ctx: RequestContext, form: SubmittedForm) -> Response:
    saved, site = (await ctx.get_site()).site, Site()
    edits = form.edits({name: str(getattr(saved, name)) for name in _LABELS}, _LABELS)
    for name, text in edits.items():
        setattr(site, name, form.number(name, _LABELS[name]) if name in _NUMBERS else text)
    await ctx.ladder.send(UpdateSiteRequest(site=site))
    notice = "The settings are saved." if edits else "Nothing was changed."
    return redirect(ctx, "/admin/site", notice)


async def _log(ctx: RequestContext) -> Response:
    paging = Paging.of(ctx)
    request = GetAdminLogRequest(offset=paging.offset, limit=paging.size)
    log = await ctx.ladder.call(ctx.ladder.site.GetAdminLog, request)
    return render(ctx, "admin/log", log=log, paging=paging)


async def _games(ctx: RequestContext) -> Response:
    games = await ctx.app.games.active()
    return render(ctx, "admin/games", games=games, game_bytes=bodies.GAME_BYTES)


async def _publish(ctx: RequestContext, form: SubmittedForm) -> Response:
    game = await publish(ctx, form.file)
    notice = f"New seasons of {game.slug} will play its version {game.release.version}."
    return redirect(ctx, "/admin/games", notice)


async def _queue(ctx: RequestContext) -> Response:
    queue = await ctx.ladder.call(ctx.ladder.seasons.GetQueue, GetQueueRequest())
    return render(ctx, "admin/queue", queue=queue)


async def _resolve(ctx: RequestContext, form: SubmittedForm) -> Response:
    request = ResolveJobRequest(job_id=ctx.id("job_id"), action=form["action"])
    request.whole_season = bool(form.choice("whole_season"))
    await ctx.ladder.send(request)
    done = "dropped" if form["action"] == "drop" else "back in the queue"
    subject = "They are" if request.whole_season else "The job is"
    return redirect(ctx, "/admin/queue", f"{subject} {done}.")


_UPDATE_SITE = Form(_update_site, _site, is_long=True, labels=_LABELS)
ROUTES = (
    Route("GET", "/admin/site", Access.ADMINS, _site),
    Route("POST", "/admin/site", Access.ADMINS, _UPDATE_SITE),
    Route("GET", "/admin/log", Access.ADMINS, _log),
    Route("GET", "/admin/games", Access.ADMINS, _games),
    Route("POST", "/admin/games", Access.ADMINS, Form(_publish, _games, bodies.GAME_BYTES)),
    Route("GET", "/admin/queue", Access.ADMINS, _queue),
    Route("POST", "/admin/queue/{job_id}", Access.ADMINS, Form(_resolve, _queue)),
)

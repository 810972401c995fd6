"""What an admin tends across all seasons: the site's settings, its games and its queue."""

from starlette.responses import Response

from leitai.v1.accounts_pb2 import Site, UpdateSiteRequest
from leitai.v1.seasons_pb2 import GetQueueRequest, ResolveJobRequest
from leitai_web import bodies
from leitai_web.pages.forms import Form, Typed, go
from leitai_web.pages.rendering import render
from leitai_web.visit import Route, Visit, Who


async def _site(visit: Visit) -> Response:
    return render(visit, "admin/site")


async def _update_site(visit: Visit, typed: Typed) -> Response:
    site = Site(
        title=typed["title"],
        about=typed["about"],
        sign_up=typed["sign_up"],
        team_size=typed.number("team_size", "Largest team"),
    )
    await visit.ladder.send(UpdateSiteRequest(site=site))
    return go(visit, "/admin/site", "The settings are saved.")


async def _games(visit: Visit) -> Response:
    games = await visit.shared.games.active()
    return render(visit, "admin/games", games=games, game_bytes=bodies.GAME_BYTES)


async def _publish(visit: Visit, typed: Typed) -> Response:
    await visit.require(Who.ADMINS)
    game = await visit.shared.games.publish(typed.file)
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
    Route("POST", "/admin/site", Who.ADMINS, Form(_update_site, _site)),
    Route("GET", "/admin/games", Who.ADMINS, _games),
    Route("POST", "/admin/games", Who.ADMINS, Form(_publish, _games, bodies.GAME_BYTES)),
    Route("GET", "/admin/queue", Who.ADMINS, _queue),
    Route("POST", "/admin/queue/{job_id}", Who.ADMINS, Form(_resolve, _queue)),
)

"""The newcomer's page: how to install Leitai from this site, and enter a first bot."""

import shlex

from starlette.responses import Response

from leitai_web.pages.first_steps import first_steps
from leitai_web.pages.rendering import render
from leitai_web.pages.seasons import open_first
from leitai_web.visit import Route, Visit, Who
from leitai_web.wheel import wheel_path


async def _start(visit: Visit) -> Response:
    wheel = wheel_path(await visit.shared.handouts.package())
    listed = await visit.ladder.list_seasons()
    seasons = [season for season in open_first(listed) if season.state != "closed"]
    active = {game.slug: game for game in await visit.shared.games.active()}
    preferred = [visit.request.query_params.get("game"), *(it.game for it in seasons), *active]
    game = next((active[slug] for slug in preferred if slug in active), None)
    season = next((it for it in seasons if game and it.game == game.slug), None)
    if season:
        game = await visit.shared.games.released(season.release_digest)
    return render(
        visit,
        "start",
        wheel=wheel,
        requirement=shlex.quote(visit.origin + wheel),
        with_extras=shlex.quote(f"leitai[onnx,rl] @ {visit.origin}{wheel}"),
        games=list(active),
        season=season,
        steps=game and first_steps(visit, game),
    )


ROUTES = (Route("GET", "/start", Who.ANYONE, _start),)

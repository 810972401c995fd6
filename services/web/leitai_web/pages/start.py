"""The getting-started page: how to install Leitai from this site, and enter a first bot."""

import shlex
from dataclasses import dataclass

from starlette.responses import Response

from leitai.v1.seasons_pb2 import Season
from leitai_web.api.routes import PREFIX
from leitai_web.clients.registry import Game
from leitai_web.context import Access, RequestContext, Route
from leitai_web.pages.seasons import running
from leitai_web.ui.rendering import render


@dataclass(frozen=True)
class FirstSteps:
    """The commands and downloads that take a newcomer to a first entry in one game."""

    login: str
    """The `leitai login` command, quoted for a shell."""
    game: Game
    archive: str
    """The release's URL, or empty if it is quarantined."""
    starters: list[tuple[str, str]]
    """The language and the address of each starter bot."""
    metered: bool
    """Whether they lead to a metered season."""


def first_steps(ctx: RequestContext, game: Game, season: Season | None) -> FirstSteps:
    login = shlex.join(["leitai", "login", ctx.origin])
    metered = bool(season and season.settings.metered)
    if game.release.HasField("quarantine"):
        return FirstSteps(login, game, "", [], metered)
    archive = f"{PREFIX}/releases/{game.release.release_digest}"
    # The other starters need a build, which a metered season does not run.
    languages = [it for it in ctx.app.distribution.languages if it == "python" or not metered]
    starters = [(it, f"{archive}/starters/{it}") for it in languages]
    return FirstSteps(login, game, archive, starters, metered)


async def _start(ctx: RequestContext) -> Response:
    wheel = f"/install/{(await ctx.app.distribution.package()).wheel_name}"
    seasons = running(await ctx.ladder.list_seasons())
    active = {game.slug: game for game in await ctx.app.games.active()}
    preferred = [ctx.request.query_params.get("game"), *(it.game for it in seasons), *active]
    game = next((active[slug] for slug in preferred if slug in active), None)
    season = next((it for it in seasons if game and it.game == game.slug), None)
    if season:
        game = await ctx.app.games.released(season.release_digest)
    return render(
        ctx,
        "start",
        wheel=wheel,
        requirement=shlex.quote(ctx.origin + wheel),
        with_extras=shlex.quote(f"leitai[onnx,rl] @ {ctx.origin}{wheel}"),
        games=list(active),
        season=season,
        steps=game and first_steps(ctx, game, season),
    )


ROUTES = (Route("GET", "/start", Access.ANYONE, _start),)

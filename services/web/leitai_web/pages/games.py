"""Pages for games: the list, each game's rules, and a season's rules and boards."""

import asyncio
from dataclasses import dataclass

from starlette.responses import Response

from leitai.v1.seasons_pb2 import GetSeasonResponse
from leitai_web.clients.registry import Game
from leitai_web.context import Access, RequestContext, Route
from leitai_web.errors import not_found
from leitai_web.files import downloads
from leitai_web.pages.seasons import get_season, open_first, running, viewer_url
from leitai_web.pages.start import first_steps
from leitai_web.ui.markdown import Rules, is_external, render_rules
from leitai_web.ui.rendering import render


@dataclass(frozen=True)
class About:
    story: list[str]
    provenance: str
    links: list[tuple[str, str]]


def _about(game: Game) -> About:
    """Read the manifest's "about" section. It is unvalidated, so skip what has the wrong shape."""

    def listed(key: str) -> list[object]:
        value = game.manifest.get("about", {}).get(key)
        return value if isinstance(value, list) else [value]

    def text(key: str) -> list[str]:
        return [each for each in listed(key) if isinstance(each, str)]

    links = [
        (str(link.get("label", href)), href)
        for link in listed("links")
        if isinstance(link, dict) and is_external(href := str(link.get("href")))
    ]
    return About(text("story"), " ".join(text("provenance")), links)


async def _rules(ctx: RequestContext, game: Game) -> Rules:
    text, files_at = await ctx.app.games.rules(game), f"/releases/{game.release.release_digest}"
    return await asyncio.to_thread(render_rules, text, frozenset(game.release.files), files_at)


async def _games(ctx: RequestContext) -> Response:
    seasons = await ctx.ladder.list_seasons()
    games = [(game, _about(game)) for game in await ctx.app.games.active()]
    return render(ctx, "games", games=games, seasons=open_first(seasons))


async def _game(ctx: RequestContext) -> Response:
    game = await ctx.app.games.named(ctx.request.path_params["game"])
    seasons = await ctx.ladder.list_seasons(game.slug)
    current = running(seasons)
    found = await get_season(ctx, current[0].id) if current else None
    return await _render_game(ctx, "game", game, found, seasons=seasons)


async def _season_rules(ctx: RequestContext) -> Response:
    found = await get_season(ctx)
    game = await ctx.app.games.released(found.season.release_digest)
    return await _render_game(ctx, "season_rules", game, found)


async def _render_game(
    ctx: RequestContext, template: str, game: Game, found: GetSeasonResponse | None, **more: object
) -> Response:
    rules, season = await _rules(ctx, game), found.season if found else None
    steps, newer = first_steps(ctx, game, season), None
    # A season stays on its release when another is activated.
    if season and season.release_digest != game.release.release_digest:
        played = await ctx.app.games.released(season.release_digest)
        steps, newer = first_steps(ctx, played, season), steps
    values = {"game": game, "about": _about(game), "rules": rules, "found": found, **more}
    return render(ctx, template, season=season, steps=steps, newer=newer, **values)


async def _board(ctx: RequestContext) -> Response:
    found, wanted = await get_season(ctx), ctx.id("board_id")
    if not (board := next((board for board in found.boards if board.id == wanted), None)):
        raise not_found("This season shows no such board.")
    viewer = await viewer_url(ctx, found.season)
    return render(ctx, "board", season=found.season, board=board, viewer=viewer)


async def _linked_file(ctx: RequestContext) -> Response:
    """Serve a file that the release's rules link to. The rest come only in its archive."""
    game = await ctx.app.games.released(ctx.request.path_params["release_digest"])
    if (path := ctx.request.path_params["path"]) not in (await _rules(ctx, game)).linked:
        raise not_found()
    data = await ctx.app.games.file(game, path)
    return Response(data, headers=downloads.content_disposition(path), media_type=downloads.BYTES)


ROUTES = (
    Route("GET", "/games", Access.ANYONE, _games),
    Route("GET", "/games/{game}", Access.ANYONE, _game),
    Route("GET", "/seasons/{season_id}/rules", Access.ANYONE, _season_rules),
    Route("GET", "/seasons/{season_id}/boards/{board_id}", Access.ANYONE, _board),
    Route("GET", "/releases/{release_digest}/{path:path}", Access.ANYONE, _linked_file),
)

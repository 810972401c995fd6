"""API routes for games, their releases and starter bots, which come from the registry.

A whole release is public while it is its game's active one, and for good once a season plays it.
One that is only stored stays private, since it may be next season's.
"""

from starlette.responses import JSONResponse, Response, StreamingResponse

from leitai_core.game.names import file_stem
from leitai_web import bodies
from leitai_web.actions import publish
from leitai_web.clients.registry import Game
from leitai_web.context import Access, RequestContext
from leitai_web.errors import not_found
from leitai_web.files.distribution import CachedFile
from leitai_web.files.downloads import TEXT, content_disposition


async def list_games(ctx: RequestContext) -> Response:
    return JSONResponse({"games": [_summarise(game) for game in await ctx.app.games.active()]})


async def get_game(ctx: RequestContext) -> Response:
    game = await ctx.app.games.named(ctx.request.path_params["game"])
    return JSONResponse({"game": _summarise(game), "cartridge": game.manifest})


async def get_rules(ctx: RequestContext) -> Response:
    game = await ctx.app.games.named(ctx.request.path_params["game"])
    return Response(await ctx.app.games.rules(game), media_type=TEXT)


async def publish_game(ctx: RequestContext) -> Response:
    await ctx.require(Access.ADMINS)
    async with bodies.uploaded(ctx, bodies.GAME_BYTES) as archive:
        return JSONResponse({"game": _summarise(await publish(ctx, archive))})


def _summarise(game: Game) -> dict[str, str]:
    return {
        "game": game.slug,
        "version": game.release.version,
        "tagline": game.cartridge.about.tagline,
        "release_digest": game.release.release_digest,
        "engine_digest": game.release.engine_digest,
        "viewer": game.viewer,
    }


async def list_releases(ctx: RequestContext) -> Response:
    seasons, active = await ctx.ladder.list_seasons(), await ctx.app.games.active()
    games = {game.release.release_digest: game for game in active}
    for season in seasons:
        if season.release_digest not in games:
            games[season.release_digest] = await ctx.app.games.released(season.release_digest)
    # Later entries win: an open season over any that is not closed, and that over the active one.
    by_priority = sorted(seasons, key=lambda season: (season.state == "open", season.id))
    current = {game.slug: game.release.release_digest for game in active}
    current |= {it.game: it.release_digest for it in by_priority if it.state != "closed"}
    releases = [
        {
            "game": game.slug,
            "version": game.release.version,
            "release_digest": digest,
            "engine_digest": game.release.engine_digest,
            "seasons": [season.id for season in seasons if season.release_digest == digest],
            "current": current.get(game.slug) == digest,
            "quarantined": game.release.HasField("quarantine"),
        }
        for digest, game in games.items()
    ]
    return JSONResponse({"releases": releases})


async def get_release(ctx: RequestContext) -> Response:
    game = await _public_release(ctx)
    archive = await ctx.app.distribution.release(game)
    version = game.release.version.replace("/", "_")
    return _download(archive, f"{file_stem(game.slug)}-{version}.tar.gz", "application/gzip")


async def get_starter(ctx: RequestContext) -> Response:
    game, language = await _public_release(ctx), ctx.request.path_params["language"]
    if game.release.HasField("quarantine"):
        raise not_found("That release is quarantined, so it has no starters. Ask the organiser.")
    starter = await ctx.app.distribution.starter(game, language)
    return _download(starter, f"{file_stem(game.slug)}-{language}.zip", "application/zip")


async def _public_release(ctx: RequestContext) -> Game:
    digest = ctx.request.path_params["release_digest"]
    public = {game.release.release_digest for game in await ctx.app.games.active()}
    if digest not in public:
        public |= {season.release_digest for season in await ctx.ladder.list_seasons()}
    if digest not in public:
        raise not_found("This site plays no such release. The game's page links to its own.")
    return await ctx.app.games.released(digest)


def _download(file: CachedFile, name: str, media_type: str) -> Response:
    headers = content_disposition(name) | {"Content-Length": str(file.size)}
    return StreamingResponse(file.pieces(), headers=headers, media_type=media_type)

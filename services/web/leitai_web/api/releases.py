"""Routes that hand out games' releases and starter bots.

A release is public, whole, while it is its game's active one, and for good once a season plays it.
One that is only stored stays private, since it may be next season's.
"""

from starlette.responses import JSONResponse, Response, StreamingResponse

from leitai_web.downloads import saved_as
from leitai_web.file_cache import CachedFile
from leitai_web.games import Game
from leitai_web.refusals import not_found
from leitai_web.visit import Route, Visit, Who


async def _list_releases(visit: Visit) -> Response:
    seasons, active = await visit.ladder.list_seasons(), await visit.shared.games.active()
    games = {game.release.release_digest: game for game in active}
    for season in seasons:
        if season.release_digest not in games:
            games[season.release_digest] = await visit.shared.games.released(season.release_digest)
    # Later entries win: an open season over any that is not closed, and that over the active one.
    going = sorted(seasons, key=lambda season: (season.state == "open", season.id))
    current = {game.slug: game.release.release_digest for game in active}
    current |= {season.game: season.release_digest for season in going if season.state != "closed"}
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


async def _get_release(visit: Visit) -> Response:
    game = await _public_release(visit)
    archive = await visit.shared.handouts.release(game)
    version = game.release.version.replace("/", "_")
    return _download(archive, f"{game.slug}-{version}.tar.gz", "application/gzip")


async def _get_starter(visit: Visit) -> Response:
    game, language = await _public_release(visit), visit.request.path_params["language"]
    if game.release.HasField("quarantine"):
        raise not_found("That release is quarantined, so it has no starters. Ask the organiser.")
    starter = await visit.shared.handouts.starter(game, language)
    return _download(starter, f"{game.slug}-{language}.zip", "application/zip")


async def _public_release(visit: Visit) -> Game:
    digest = visit.request.path_params["release_digest"]
    public = {game.release.release_digest for game in await visit.shared.games.active()}
    if digest not in public:
        public |= {season.release_digest for season in await visit.ladder.list_seasons()}
    if digest not in public:
        raise not_found("This site plays no such release. The game's page links to its own.")
    return await visit.shared.games.released(digest)


def _download(file: CachedFile, name: str, media_type: str) -> Response:
    headers = saved_as(name) | {"Content-Length": str(file.size)}
    return StreamingResponse(file.pieces(), headers=headers, media_type=media_type)


ROUTES = (
    Route("GET", "/releases", Who.ANYONE, _list_releases),
    Route("GET", "/releases/{release_digest}", Who.ANYONE, _get_release),
    Route("GET", "/releases/{release_digest}/starters/{language}", Who.ANYONE, _get_starter),
)

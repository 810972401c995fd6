"""The routes that the registry answers."""

from starlette.responses import JSONResponse, Response

from leitai_web import bodies
from leitai_web.downloads import TEXT
from leitai_web.games import Game
from leitai_web.publishing import publish
from leitai_web.visit import Visit, Who


async def list_games(visit: Visit) -> Response:
    return JSONResponse({"games": [_summary(game) for game in await visit.shared.games.active()]})


async def get_game(visit: Visit) -> Response:
    game = await visit.shared.games.named(visit.request.path_params["game"])
    return JSONResponse({"game": _summary(game), "cartridge": game.manifest})


async def get_rules(visit: Visit) -> Response:
    game = await visit.shared.games.named(visit.request.path_params["game"])
    return Response(await visit.shared.games.rules(game), media_type=TEXT)


async def publish_game(visit: Visit) -> Response:
    await visit.require(Who.ADMINS)
    async with bodies.uploaded(visit, bodies.GAME_BYTES) as archive:
        return JSONResponse({"game": _summary(await publish(visit, archive))})


def _summary(game: Game) -> dict[str, str]:
    return {
        "game": game.slug,
        "version": game.release.version,
        "tagline": game.cartridge.about.tagline,
        "release_digest": game.release.release_digest,
        "engine_digest": game.release.engine_digest,
        "viewer": game.viewer,
    }

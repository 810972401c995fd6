"""Publishing a game, under the same check and record from a page and from the API."""

from leitai.v1.site_pb2 import AppendAdminLogRequest
from leitai_web.games import Game
from leitai_web.visit import Visit, Who


async def publish(visit: Visit, archive: bytes) -> Game:
    await visit.require(Who.ADMINS)
    game = await visit.shared.games.publish(archive)
    what = f"Published {game.slug} {game.release.version}, {game.release.release_digest}."
    await visit.ladder.send(AppendAdminLogRequest(what=what))
    return game

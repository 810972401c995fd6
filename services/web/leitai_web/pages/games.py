"""Games and their rules, alone or as a season plays them."""

import asyncio
from dataclasses import dataclass

from starlette.responses import Response

from leitai.v1.seasons_pb2 import GetSeasonRequest, GetSeasonResponse
from leitai_web import downloads
from leitai_web.games import Game
from leitai_web.pages.first_steps import first_steps
from leitai_web.pages.markdown import is_outside
from leitai_web.pages.rendering import render
from leitai_web.pages.rules import Rules, rendered
from leitai_web.pages.seasons import open_first, season_of, viewer_of
from leitai_web.refusals import not_found
from leitai_web.visit import Route, Visit, Who


@dataclass(frozen=True)
class About:
    story: list[str]
    provenance: str
    links: list[tuple[str, str]]


def _about(game: Game) -> About:
    """The registry checks none of these keys, so what has the wrong shape is left out."""

    def listed(key: str) -> list[object]:
        value = game.manifest.get("about", {}).get(key)
        return value if isinstance(value, list) else [value]

    def text(key: str) -> list[str]:
        return [each for each in listed(key) if isinstance(each, str)]

    links = [
        (str(link.get("label", href)), href)
        for link in listed("links")
        if isinstance(link, dict) and is_outside(href := str(link.get("href")))
    ]
    return About(text("story"), " ".join(text("provenance")), links)


async def _rules(visit: Visit, game: Game) -> Rules:
    text, files_at = (
        await visit.shared.games.rules(game),
        f"/releases/{game.release.release_digest}",
    )
    return await asyncio.to_thread(rendered, text, frozenset(game.release.files), files_at)


async def _games(visit: Visit) -> Response:
    seasons = await visit.ladder.list_seasons()
    games = [(game, _about(game)) for game in await visit.shared.games.active()]
    return render(visit, "games", games=games, seasons=open_first(seasons))


async def _game(visit: Visit) -> Response:
    ladder, game = visit.ladder, await visit.shared.games.named(visit.request.path_params["game"])
    seasons = await ladder.list_seasons(game.slug)
    found = None
    if now := next((season for season in open_first(seasons) if season.state != "closed"), None):
        found = await ladder.ask(ladder.seasons.GetSeason, GetSeasonRequest(season_id=now.id))
    return await _show(visit, "game", game, found, seasons=seasons)


async def _season_rules(visit: Visit) -> Response:
    found = await season_of(visit)
    game = await visit.shared.games.released(found.season.release_digest)
    return await _show(visit, "season_rules", game, found)


async def _show(
    visit: Visit, template: str, game: Game, found: GetSeasonResponse | None, **more: object
) -> Response:
    rules, season = await _rules(visit, game), found and found.season
    steps, newer = first_steps(visit, game), None
    # A season stays on its release when another is activated.
    if season and season.release_digest != game.release.release_digest:
        played = await visit.shared.games.released(season.release_digest)
        steps, newer = first_steps(visit, played), steps
    values = {"game": game, "about": _about(game), "rules": rules, "found": found, **more}
    return render(visit, template, season=season, steps=steps, newer=newer, **values)


async def _board(visit: Visit) -> Response:
    found, wanted = await season_of(visit), visit.id("board_id")
    if not (board := next((board for board in found.boards if board.id == wanted), None)):
        raise not_found("This season shows no such board.")
    viewer = await viewer_of(visit, found.season)
    return render(visit, "board", season=found.season, board=board, viewer=viewer)


async def _linked_file(visit: Visit) -> Response:
    """Serve a file that the release's rules link to. The rest come only in its archive."""
    game = await visit.shared.games.released(visit.request.path_params["release_digest"])
    if (path := visit.request.path_params["path"]) not in (await _rules(visit, game)).linked:
        raise not_found()
    data = await visit.shared.games.file(game, path)
    return Response(data, headers=downloads.saved_as(path), media_type=downloads.BYTES)


ROUTES = (
    Route("GET", "/games", Who.ANYONE, _games),
    Route("GET", "/games/{game}", Who.ANYONE, _game),
    Route("GET", "/seasons/{season_id}/rules", Who.ANYONE, _season_rules),
    Route("GET", "/seasons/{season_id}/boards/{board_id}", Who.ANYONE, _board),
    Route("GET", "/releases/{release_digest}/{path:path}", Who.ANYONE, _linked_file),
)

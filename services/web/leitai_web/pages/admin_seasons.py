"""An admin's seasons, and their boards."""

from starlette.responses import Response

from leitai.v1 import seasons_pb2 as pb
from leitai_web import bodies
from leitai_web.pages import season_settings
from leitai_web.pages.forms import Form, Typed, go
from leitai_web.pages.rendering import render
from leitai_web.pages.seasons import season_of
from leitai_web.pages.words import counted, spelled
from leitai_web.visit import Route, Visit, Who

_MOVED = {
    "open": "The season is open.",
    "locked": "The season is locked: it takes no more uploads.",
    "final": "The final has begun.",
    "closed": "The season is closed.",
}


async def _seasons(visit: Visit) -> Response:
    listed = await visit.ladder.ask(visit.ladder.seasons.ListSeasons, pb.ListSeasonsRequest())
    games = [(game.slug, spelled(game.slug)) for game in await visit.shared.games.active()]
    return render(visit, "admin/seasons", seasons=listed.seasons, games=games)


async def _create(visit: Visit, typed: Typed) -> Response:
    settings = season_settings.changes(typed, pb.SeasonSettings())
    request = pb.CreateSeasonRequest(game=typed["game"], settings=settings)
    season = (await visit.ladder.ask(visit.ladder.seasons.CreateSeason, request)).season
    return go(visit, f"/admin/seasons/{season.id}", "The season is made.")


async def _season(visit: Visit) -> Response:
    found = await season_of(visit)
    return render(
        visit,
        "admin/season",
        season=found.season,
        boards=found.boards,
        groups=season_settings.GROUPS,
        board_bytes=bodies.BOARD_BYTES,
    )


def _back(visit: Visit, notice: str) -> Response:
    return go(visit, f"/admin/seasons/{visit.id('season_id')}", notice)


async def _update(visit: Visit, typed: Typed) -> Response:
    season = (await season_of(visit)).season
    settings = season_settings.changes(typed, season.settings)
    await visit.ladder.send(pb.UpdateSeasonRequest(season_id=season.id, settings=settings))
    return _back(visit, "The settings are saved.")


async def _move(visit: Visit, typed: Typed) -> Response:
    request = pb.MoveSeasonRequest(
        season_id=visit.id("season_id"),
        state=typed["state"],
        games=typed.number("games", "Games for each finalist"),
        with_anchors=bool(typed.choice("with_anchors")),
    )
    season = (await visit.ladder.ask(visit.ladder.seasons.MoveSeason, request)).season
    return _back(visit, _MOVED.get(season.state, ""))


async def _rebuild(visit: Visit, typed: Typed) -> Response:
    store = bool(typed.choice("store"))
    request = pb.RebuildRatingsRequest(season_id=visit.id("season_id"), store=store)
    rebuilt = await visit.ladder.ask(visit.ladder.seasons.RebuildRatings, request)
    outcome = "they equal the stored ones"
    if differing := len(rebuilt.differing_entry_ids):
        what = "and the rebuilt ones are now stored" if store else "and nothing was changed"
        outcome = f"those of {counted(differing, 'entry', 'entries')} differed, {what}"
    matches = counted(rebuilt.matches, "match", "matches")
    return _back(visit, f"The ratings were worked out again from {matches}: {outcome}.")


async def _add_board(visit: Visit, typed: Typed) -> Response:
    await visit.ladder.send(
        pb.AddBoardRequest(season_id=visit.id("season_id"), board=typed.file, state=typed["state"])
    )
    return _back(visit, "The board is added.")


async def _update_board(visit: Visit, typed: Typed) -> Response:
    request = pb.UpdateBoardRequest(board_id=visit.id("board_id"), state=typed["state"])
    await visit.ladder.send(request)
    return _back(visit, "The board is changed.")


_SEASON = "/admin/seasons/{season_id}"
ROUTES = (
    Route("GET", "/admin", Who.ADMINS, _seasons),
    Route("POST", "/admin", Who.ADMINS, Form(_create, _seasons)),
    Route("GET", _SEASON, Who.ADMINS, _season),
    Route("POST", _SEASON, Who.ADMINS, Form(_update, _season)),
    Route("POST", f"{_SEASON}/move", Who.ADMINS, Form(_move, _season)),
    Route("POST", f"{_SEASON}/rebuild", Who.ADMINS, Form(_rebuild, _season)),
    Route("POST", f"{_SEASON}/boards", Who.ADMINS, Form(_add_board, _season, bodies.BOARD_BYTES)),
    Route("POST", f"{_SEASON}/boards/{{board_id}}", Who.ADMINS, Form(_update_board, _season)),
)

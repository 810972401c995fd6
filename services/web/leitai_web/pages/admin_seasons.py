"""An admin's seasons, and their boards."""

from starlette.responses import Response

from leitai.v1 import seasons_pb2 as pb
from leitai.v1.entries_pb2 import ListEntriesRequest, ListEntriesResponse
from leitai_web import bodies
from leitai_web.pages import season_settings
from leitai_web.pages.forms import Form, ask_first, go
from leitai_web.pages.rendering import Paging, render
from leitai_web.pages.seasons import season_of
from leitai_web.pages.typed import Typed
from leitai_web.pages.words import counted, spelled
from leitai_web.visit import Route, Visit, Who


async def _seasons(visit: Visit) -> Response:
    seasons = await visit.ladder.list_seasons()
    games = [(game.slug, spelled(game.slug)) for game in await visit.shared.games.active()]
    return render(visit, "admin/seasons", seasons=seasons, games=games)


async def _create(visit: Visit, typed: Typed) -> Response:
    settings = season_settings.changes(typed, pb.SeasonSettings())
    request = pb.CreateSeasonRequest(game=typed["game"], settings=settings)
    season = (await visit.ladder.ask(visit.ladder.seasons.CreateSeason, request)).season
    return go(visit, f"/admin/seasons/{season.id}", "The season is made.")


async def season_page(visit: Visit) -> Response:
    found = await season_of(visit)
    return render(
        visit,
        "admin/season",
        season=found.season,
        boards=found.boards,
        entries=(await _every_entry(visit, Paging(1, 1))).total,
        groups=season_settings.GROUPS,
        at_any_time=season_settings.AT_ANY_TIME,
        board_bytes=bodies.BOARD_BYTES,
    )


def _back(visit: Visit, notice: str) -> Response:
    return go(visit, f"/admin/seasons/{visit.id('season_id')}", notice)


async def _update(visit: Visit, typed: Typed) -> Response:
    season = (await season_of(visit)).season
    settings = season_settings.changes(typed, season.settings)
    request = pb.UpdateSeasonRequest(season_id=season.id, settings=settings)
    saved = (await visit.ladder.ask(visit.ladder.seasons.UpdateSeason, request)).season
    is_same = saved.settings == season.settings
    return _back(visit, "Nothing was changed." if is_same else "The settings are saved.")


async def _delete(visit: Visit, typed: Typed) -> Response:
    season = (await season_of(visit)).season
    if not typed["sure"]:
        effects = ["Its settings, its boards and its built-in bots' matches go for good."]
        question, back = f"Delete {season.settings.name}?", f"/admin/seasons/{season.id}"
        return ask_first(visit, typed, question, effects, yes="Delete the season", back=back)
    await visit.ladder.send(pb.DeleteSeasonRequest(season_id=season.id))
    return go(visit, "/admin", "The season is deleted.")


async def _every_entry(visit: Visit, paging: Paging) -> ListEntriesResponse:
    request = ListEntriesRequest(
        season_id=visit.id("season_id"), every_team=True, offset=paging.offset, limit=paging.size
    )
    return await visit.ladder.ask(visit.ladder.entries.ListEntries, request)


async def _entries(visit: Visit) -> Response:
    season, paging = (await season_of(visit)).season, Paging.of(visit)
    listed = await _every_entry(visit, paging)
    return render(visit, "admin/entries", season=season, listed=listed, paging=paging)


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


_LABELS = season_settings.LABELS
_SEASON = "/admin/seasons/{season_id}"
ROUTES = (
    Route("GET", "/admin", Who.ADMINS, _seasons),
    Route("POST", "/admin", Who.ADMINS, Form(_create, _seasons, labels=_LABELS)),
    Route("GET", _SEASON, Who.ADMINS, season_page),
    Route("POST", _SEASON, Who.ADMINS, Form(_update, season_page, labels=_LABELS)),
    Route("POST", f"{_SEASON}/delete", Who.ADMINS, Form(_delete, season_page)),
    Route("GET", f"{_SEASON}/entries", Who.ADMINS, _entries),
    Route("POST", f"{_SEASON}/rebuild", Who.ADMINS, Form(_rebuild, season_page)),
    Route(
        "POST", f"{_SEASON}/boards", Who.ADMINS, Form(_add_board, season_page, bodies.BOARD_BYTES)
    ),
    Route("POST", f"{_SEASON}/boards/{{board_id}}", Who.ADMINS, Form(_update_board, season_page)),
)

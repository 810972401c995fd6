"""Moving a season on: opening, locking, its final, and closing."""

from starlette.responses import Response

from leitai.v1 import seasons_pb2 as pb
from leitai_web.pages.admin_seasons import season_page
from leitai_web.pages.forms import Form, ask_first, go
from leitai_web.pages.rendering import queried, render
from leitai_web.pages.seasons import season_of
from leitai_web.pages.typed import Typed, conflict
from leitai_web.pages.words import counted
from leitai_web.visit import Route, Visit, Who

_MOVED = {
    "open": "The season is open.",
    "locked": "The season is locked: it takes no more uploads.",
    "final": "The final has begun.",
    "closed": "The season is closed.",
}


async def _preview_final(visit: Visit) -> Response:
    season = (await season_of(visit)).season
    request = pb.PreviewFinalRequest(
        season_id=season.id,
        games=queried(visit, "games"),
        with_anchors="with_anchors" in visit.request.query_params,
    )
    preview = await visit.ladder.ask(visit.ladder.seasons.PreviewFinal, request)
    return render(visit, "admin/final", season=season, asked=request, preview=preview)


async def _move(visit: Visit, typed: Typed) -> Response:
    found = await season_of(visit)
    season, back = found.season, f"/admin/seasons/{found.season.id}"
    if typed["was"] not in ("", season.state):
        raise conflict("Nothing was done: the season has moved on since you opened that page.")
    if typed["state"] == "closed" and not typed["sure"]:
        question, effects = f"Close {season.settings.name}?", _effects_of_closing(found)
        return ask_first(visit, typed, question, effects, yes="Close the season", back=back)
    request = pb.MoveSeasonRequest(
        season_id=season.id,
        state=typed["state"],
        games=typed.number("games", "Games for each finalist"),
        with_anchors=bool(typed.choice("with_anchors")),
        plan=typed["plan"],
    )
    moved = (await visit.ladder.ask(visit.ladder.seasons.MoveSeason, request)).season
    return go(visit, back, _MOVED.get(moved.state, ""))


def _effects_of_closing(found: pb.GetSeasonResponse) -> list[str]:
    season = found.season
    if season.state == "final":
        played = f"{season.final_played:,} of {counted(season.final_matches, 'match', 'matches')}"
        final = f"The final is cut short, after {played}, and gets no table."
    elif season.frozen:
        return ["It goes back to its results as they were, with no new final."]
    else:
        held = sum(board.state == "held" for board in found.boards)
        waiting = f", though {counted(held, 'board is', 'boards are')} held for one" * bool(held)
        final = f"No final has been played{waiting}."
    return [
        "Uploads end for good, and any that are not yet active are cancelled.",
        "The ladder's table is frozen for good, and becomes the result.",
        f"{final} You can still play one later, from its start.",
    ]


ROUTES = (
    Route("GET", "/admin/seasons/{season_id}/final", Who.ADMINS, _preview_final),
    Route("POST", "/admin/seasons/{season_id}/move", Who.ADMINS, Form(_move, season_page)),
)

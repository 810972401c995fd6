"""Challenging the entry that the address names."""

from starlette.responses import Response

from leitai.v1 import entries_pb2 as pb
from leitai_web.pages.entries import entry_of
from leitai_web.pages.forms import Form, go
from leitai_web.pages.rendering import render
from leitai_web.pages.seasons import season_of
from leitai_web.pages.typed import Typed
from leitai_web.pages.words import counted
from leitai_web.visit import Route, Visit, Who


async def _page(visit: Visit) -> Response:
    ladder, opponent = visit.ladder, (await entry_of(visit)).entry
    found = await season_of(visit, opponent.season_id)
    request = pb.ListEntriesRequest(season_id=opponent.season_id)
    listed = await ladder.ask(ladder.entries.ListEntries, request)
    own = [each for each in listed.entries if each.HasField("standing") and each.id != opponent.id]
    games_left = 0
    if own:
        asked = pb.ListChallengesRequest(entry_id=own[0].id)
        games_left = (await ladder.ask(ladder.entries.ListChallenges, asked)).games_left
    return render(
        visit,
        "challenge",
        season=found.season,
        opponent=opponent,
        own=[(str(each.id), each.name) for each in own],
        boards=[
            (str(each.id), f"{each.name} ({counted(each.players, 'seat')})")
            for each in found.boards
            if each.state == "in_play"
        ],
        games_left=games_left,
    )


async def _challenge(visit: Visit, typed: Typed) -> Response:
    request = pb.ChallengeRequest(
        entry_id=typed.number("own_id", "Your bot"),
        opponent_id=visit.id("entry_id"),
        board_id=typed.number("board_id", "Board"),
    )
    games = len((await visit.ladder.ask(visit.ladder.entries.Challenge, request)).matches)
    return go(visit, f"/entries/{request.entry_id}#challenges", f"{games} games are in the queue.")


ROUTES = (
    Route("GET", "/entries/{entry_id}/challenge", Who.ENTRANTS, _page),
    Route("POST", "/entries/{entry_id}/challenge", Who.ENTRANTS, Form(_challenge, _page)),
)

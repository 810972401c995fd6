"""The pages on which a person chooses a bot to play by hand, and plays it."""

from starlette.responses import Response

from leitai.v1 import entries_pb2 as pb
from leitai_web.context import Access, RequestContext, Route
from leitai_web.files.viewers import seat_viewer
from leitai_web.pages.seasons import get_season
from leitai_web.ui.formatting import pluralise
from leitai_web.ui.forms import Form, redirect
from leitai_web.ui.rendering import query_number, render
from leitai_web.ui.submitted_form import SubmittedForm


async def _choose(ctx: RequestContext) -> Response:
    ladder, found = ctx.ladder, await get_season(ctx)
    request = pb.ListHumanGamesRequest(season_id=found.season.id)
    listed = await ladder.call(ladder.entries.ListHumanGames, request)
    in_play = (each for each in found.boards if each.state == "in_play")
    boards = sorted(in_play, key=lambda each: (each.players, each.rows * each.cols))
    return render(
        ctx,
        "human_games",
        season=found.season,
        listed=listed,
        chosen=query_number(ctx, "opponent_id"),
        opponents=[
            (str(each.id), f"{each.name} ({'built in' if each.anchor else 'yours'})")
            for each in listed.opponents
        ],
        boards=[(str(it.id), f"{it.name} ({pluralise(it.players, 'seat')})") for it in boards],
        seats=[(str(seat), f"Seat {seat}") for seat in range(boards[-1].players if boards else 0)],
    )


async def _start(ctx: RequestContext, form: SubmittedForm) -> Response:
    request = pb.StartHumanGameRequest(
        season_id=ctx.id("season_id"),
        opponent_id=form.number("opponent_id", "Opponent"),
        board_id=form.number("board_id", "Board"),
        seat=form.number("seat", "Your seat"),
    )
    match = (await ctx.ladder.call(ctx.ladder.entries.StartHumanGame, request)).match
    return redirect(ctx, f"/matches/{match.id}/play")


async def _play(ctx: RequestContext) -> Response:
    ladder, match_id = ctx.ladder, ctx.id("match_id")
    seat = await ladder.call(ladder.entries.GetHumanSeat, pb.GetHumanSeatRequest(match_id=match_id))
    if seat.state == "over":
        return redirect(ctx, f"/matches/{match_id}")
    request = pb.GetMatchRequest(match_id=match_id)
    match = (await ladder.call(ladder.entries.GetMatch, request)).match
    season = (await get_season(ctx, match.season_id)).season
    game = await ctx.app.games.released(season.release_digest)
    orders = game.cartridge.orders
    options = {
        "labels": [each.account if each.human else each.entry for each in match.seats],
        "legalMoves": game.cartridge.legal_moves,
        "refusals": orders.refusals if orders else None,
    }
    viewer = await seat_viewer(ctx, game)
    return render(ctx, "play", match=match, season=season, viewer=viewer, options=options)


async def _cancel(ctx: RequestContext, form: SubmittedForm) -> Response:
    request = pb.CancelHumanGameRequest(match_id=ctx.id("match_id"))
    match = (await ctx.ladder.call(ctx.ladder.entries.CancelHumanGame, request)).match
    if match.state == "played":
        return redirect(ctx, f"/matches/{match.id}", "The game had already ended.")
    return redirect(ctx, f"/seasons/{match.season_id}/play", "The game is cancelled.")


ROUTES = (
    Route("GET", "/seasons/{season_id}/play", Access.ENTRANTS, _choose),
    Route("POST", "/seasons/{season_id}/play", Access.ENTRANTS, Form(_start, _choose)),
    Route("GET", "/matches/{match_id}/play", Access.OWNERS, _play),
    Route("POST", "/matches/{match_id}/cancel", Access.OWNERS, Form(_cancel, _play)),
)

"""`leitai play GAME human BOT`: serves a page to each person in a match.

Until the match is over, a page is sent the game's viewer, the seats' names, and its own seat's
messages. It gets no board file, seed or frame, and nothing of any other seat.
"""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import TYPE_CHECKING

import msgspec
from websockets import Request, Response
from websockets.asyncio.server import ServerConnection

from leitai.v1.referee_pb2 import MatchOpened
from leitai_cli.output import say
from leitai_cli.play.human_seat import HumanSeat
from leitai_cli.play.match import Invitations, Plan
from leitai_cli.view.forks import fork_command
from leitai_cli.view.loopback import html_response, listen, not_found, open_in_browser, secret_path
from leitai_cli.view.page import decoded_for, packed, page, page_title, viewer_of
from leitai_core.local.bundled import BUNDLED
from leitai_core.local.replay_engine import invoker
from leitai_core.match.replay import ReplayFile

if TYPE_CHECKING:
    from leitai_runner.match import Played

_SOCKET = "seat"
_FLUSH_SECONDS = 2


async def play_with_people(
    plan: Plan, bots: list[str], play: Callable[[Invitations], Awaitable["Played"]]
) -> None:
    """Play the match, then give the pages its replay. `bots` are the command's own words."""
    numbers = {secret_path(): n for n, program in enumerate(plan.programs) if program.is_human}
    seats = {path: HumanSeat() for path in numbers}
    viz = _seat_viewer(plan)
    html = _page(plan, viz)

    def respond(connection: ServerConnection, request: Request) -> Response | None:
        if request.path in seats:
            return html_response(connection, html)
        return None if request.path.removesuffix(_SOCKET) in seats else not_found(connection)

    async def handle(tab: ServerConnection) -> None:
        assert tab.request
        await seats[tab.request.path.removesuffix(_SOCKET)].serve(tab)

    @contextlib.asynccontextmanager
    async def invitations(origin: str) -> AsyncIterator[Callable[[MatchOpened], None]]:
        holding: list[asyncio.Task[None]] = []

        def invite(opened: MatchOpened) -> None:
            for path, number in numbers.items():
                hold = seats[path].hold(opened.bot_address, opened.tickets[number])
                holding.append(asyncio.create_task(hold))
                say(f"Play seat {number} ({plan.programs[number].name}) at {origin}{path}")
                open_in_browser(f"{origin}{path}")

        try:
            yield invite
            # `end` may still be on its way.
            await asyncio.wait(holding, timeout=_FLUSH_SECONDS)
        finally:
            for task in holding:
                task.cancel()
            await asyncio.gather(*holding, return_exceptions=True)

    async with listen(respond, handle) as origin:
        try:
            played = await play(invitations(origin))
            message = await _replay_message(plan, bots, played.replay, viz)
            for seat in seats.values():
                seat.tell(message)
            say("The page has the replay. Close it, or press Ctrl-C, when you have seen enough.")
            with contextlib.suppress(asyncio.CancelledError):
                await asyncio.gather(*(seat.until_closed() for seat in seats.values()))
        finally:
            for seat in seats.values():
                seat.stop()


def _seat_viewer(plan: Plan) -> bytes:
    """Return the installed release's viewer, even for a fork of an older engine's replay."""
    viz = viewer_of(plan.game.release)
    if b"mountSeat" in viz:
        return viz
    say(
        f"warning: this release of {plan.game.name} was built before a person could play, so the "
        "page shows its views as text. To play on its board, build it again."
    )
    return (BUNDLED / "viewer/dist/plain.js").read_bytes()


def _page(plan: Plan, viz: bytes) -> str:
    cartridge, names = plan.game.release.cartridge, [program.name for program in plan.programs]
    title = page_title(plan.game.name, names, plan.source.past.forks if plan.source else [])
    options = {
        "labels": names,
        "legalMoves": cartridge.legal_moves,
        "refusals": cartridge.orders and cartridge.orders.refusals,
    }
    return page(title, viz, options, script="seat.js")


async def _replay_message(plan: Plan, bots: list[str], data: bytes, seat_viz: bytes) -> bytes:
    """Build the page's last message. It has the replay's viewer, unless the page already has."""
    decoded = await decoded_for(plan.release, ReplayFile(data).replay, invoker(plan.release))
    viz = viewer_of(plan.release)
    return msgspec.json.encode(
        {
            "t": "replay",
            **packed(data, decoded),
            "viz": None if viz == seat_viz else viz.decode(),
            "forkCommand": fork_command(plan.game.name, bots, plan.replay),
        }
    )

"""Turns the arguments of `leitai play` into a plan for one match, and plays it."""

import contextlib
import secrets
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from leitai.v1.referee_pb2 import MatchOpened, MatchSpec
from leitai_cli.output import say
from leitai_cli.play.bots import BotBuilder, with_seat_options
from leitai_cli.play.fork import Source, seat_bots
from leitai_cli.play.remote_seats import RemoteListener, serve_remote_seats
from leitai_cli.progress import match_progress
from leitai_core.errors import LeitaiError
from leitai_core.game.boards import Board, beyond_limits
from leitai_core.game.release import Release
from leitai_core.local.boards import choose_board
from leitai_core.local.catalogue import Game
from leitai_core.local.replay_files import check_writable, write_replay
from leitai_runner.bots.program import HUMAN, Program
from leitai_runner.groups import new_group

if TYPE_CHECKING:
    from leitai_runner.match import Played

_WAIT_SECONDS = 60
"""How long to keep retrying a referee that is overloaded."""

Invitations = contextlib.AbstractAsyncContextManager[Callable[[MatchOpened], None]]
"""Keeps a way to some seats open. It yields a callback that invites their players."""


@dataclass(frozen=True)
class Plan:
    game: Game
    board: Board
    programs: list[Program]
    limits: MatchSpec
    replay: Path
    builder: BotBuilder
    source: Source | None = None

    @property
    def release(self) -> Release:
        """The release whose engine plays the match. A fork's may not be the game's latest."""
        return self.source.release if self.source else self.game.release


def plan_match(
    builder: BotBuilder,
    bots: list[str],
    board_name: str | None,
    limits: MatchSpec,
    seat_options: list[str],
    replay: Path | None,
    source: Source | None = None,
) -> Plan:
    game, cartridge = builder.game, builder.game.release.cartridge
    programs = [builder.find(bot) for bot in bots]
    if any(each.is_human for each in programs) and Path(HUMAN).is_dir():
        say(f"`{HUMAN}` seats a person. For the bot in the folder of that name, write ./{HUMAN}.")
    if source:
        # The referee refuses a named board that is not the replay's.
        board = choose_board(game, board_name, None) if board_name else source.board
        programs = seat_bots(source, builder, programs)
    else:
        board = choose_board(game, board_name, len(bots) if len(bots) > 1 else None)
        programs = _fill_seats(board, builder, programs)
    if not board.scenario:
        say(*(f"warning: {each}" for each in beyond_limits(board.header, cartridge.limits.boards)))
    if limits.realtime and (limits.HasField("turn_ms") or limits.HasField("time_bank_ms")):
        say("warning: in real time, only --tick-ms sets how long a bot has")
    programs = with_seat_options(programs, seat_options)

    stamp = f"{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(2)}"
    replay = replay or Path("replays") / f"{game.file_name}-{stamp}.json"
    check_writable(replay)
    return Plan(game, board, programs, limits, replay, builder, source)


def _fill_seats(board: Board, builder: BotBuilder, named: list[Program]) -> list[Program]:
    empty_seats = board.header.players - len(named)
    if empty_seats < 0:
        raise LeitaiError(
            "TOO_MANY_BOTS",
            f"{board.header.id} has {board.header.players} seats, for {len(named)} bots. "
            "Name fewer bots, or another board.",
        )
    return named + [builder.find(builder.game.release.cartridge.extras.default_bot)] * empty_seats


async def play_match(
    plan: Plan,
    listener: RemoteListener | None,
    logs: Path | None,
    address: str | None,
    token: str | None,
    on_record: Callable[[bytes], None] | None = None,
    people: Invitations | None = None,
) -> "Played":
    fork, source = (plan.source.spec, plan.source.data) if plan.source else (None, b"")
    spec = MatchSpec(game=plan.game.name, board_json=plan.board.json.decode(), fork=fork)
    spec.MergeFrom(plan.limits)
    async with contextlib.AsyncExitStack() as stack:
        building = plan.builder.build(plan.programs, realtime=spec.realtime)
        programs, host = await stack.enter_async_context(building)
        await stack.enter_async_context(group := new_group(programs, logs, host))
        # gRPC and the services are imported only now, while the bots start on other cores.
        from leitai_cli.peers import dial
        from leitai_runner.match import run_match

        if address is None:
            from leitai_cli.local_services import local_services

            local = await stack.enter_async_context(local_services(plan.release))
            referee = await stack.enter_async_context(local.referee())
            spec.release_digest = plan.release.digest
        else:
            referee = await stack.enter_async_context(dial("referee", address, token))
        remote = serve_remote_seats(listener, plan.game.name, plan.programs)
        invites = [await stack.enter_async_context(each) for each in (remote, people) if each]

        def invite(opened: MatchOpened) -> None:
            for each in invites:
                each(opened)

        with match_progress(spec.fork.tick) as show:
            played = await run_match(
                referee, spec, group, show, invite, on_record, _WAIT_SECONDS, source
            )
        write_replay(plan.replay, played.replay)
    return played

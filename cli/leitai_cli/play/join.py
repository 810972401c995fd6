"""Runs a local bot in a remote match, through a local proxy that handles TLS and reconnecting."""

import asyncio
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import grpc

from leitai.v1 import seat_pb2 as pb
from leitai_cli.output import say
from leitai_common.rpc.addresses import LOOPBACK
from leitai_common.rpc.seat_link import DirectLink, Link, LinkError
from leitai_common.rpc.seat_proxy import SeatProxy, serve_grpc_proxy
from leitai_core.errors import Blame, LeitaiError
from leitai_core.game.manifests import NO_ENGINE
from leitai_core.local.catalogue import Game
from leitai_door.reconnect import ReconnectingLink
from leitai_runner.bots.build import build_all
from leitai_runner.bots.program import find_local_program
from leitai_runner.diagnosis.causes import cause_of
from leitai_runner.diagnosis.remedies import remedy_for
from leitai_runner.processes.bot_group import BotGroup


@dataclass(frozen=True)
class Invitation:
    address: str
    ticket: str
    uses_tls: bool
    authority: Path | None

    def dial(self) -> Link:
        roots = self.authority.read_bytes() if self.authority else None
        tls = grpc.ssl_channel_credentials(roots) if self.uses_tls else None
        return DirectLink(self.address, tls, is_remote=True)


async def join_match(
    game: Game, bot: str, invitation: Invitation, logs: Path | None
) -> tuple[int, pb.End]:
    """Play the seat, and return its number and the match's last message."""
    if "://" in invitation.address:
        raise LeitaiError("BAD_ADDRESS", "Give --address as the HOST:PORT shown, not as a URL.")
    program = find_local_program(bot, game.release.cartridge, game.folder)
    await build_all([program], say)
    door, watcher = SeatProxy(), _MatchWatcher(game, invitation)
    door.expect(invitation.ticket, lambda: _WatchedLink(watcher))
    async with serve_grpc_proxy(door, LOOPBACK, 0) as address, BotGroup([program], logs) as group:
        process = group.start(0, address, invitation.ticket)
        endings: list[asyncio.Future[Any]] = [watcher.end, process.exited]
        await asyncio.wait(endings, return_when=asyncio.FIRST_COMPLETED)
        [ended] = await group.stop()
    if not watcher.end.done():
        if ended.last_lines:
            say("Its last lines:", *(f"  {line}" for line in ended.last_lines))
        if remedy := remedy_for(program, ended, sandboxed=False):
            say(remedy)
        raise LeitaiError(
            "BOT_EXITED",
            f"{program.name} left before the end: {cause_of(ended)}. "
            "Join again to take the seat back.",
        )
    end = watcher.end.result()
    if not end.ranks:
        raise LeitaiError("MATCH_VOID", "The match is void, and nobody's loss.", Blame.PLATFORM)
    return watcher.seat, end


class _MatchWatcher:
    """Watches the seat's stream, to tell the user when the match starts, ends or fails."""

    def __init__(self, game: Game, invitation: Invitation) -> None:
        self.game = game
        self.invitation = invitation
        self.seat = 0
        self.end: asyncio.Future[pb.End] = asyncio.get_running_loop().create_future()

    def on_response(self, response: pb.PlayResponse) -> None:
        if response.HasField("end") and not self.end.done():
            self.end.set_result(response.end)
        elif response.HasField("start"):
            start, self.seat = response.start, response.start.seat
            if start.game != self.game.name:
                why = f"That match is of {start.game}. Name that game, and a bot for it."
                raise LinkError(grpc.StatusCode.FAILED_PRECONDITION, why)
            release = self.game.release
            has_engine = not release.outside or release.outside.version != NO_ENGINE
            if has_engine and start.engine_digest != release.engine_digest:
                say(f"warning: the host has another version of {start.game}")
            say(f"You have seat {start.seat} of {start.players}. It begins when all have joined.")

    def on_error(self, error: LinkError) -> None:
        if self.end.done():
            return
        if error.status is grpc.StatusCode.UNAVAILABLE:
            message = (
                f"Cannot reach {self.invitation.address}. Check the address, that the match is "
                f"still open, and that both ends or neither use TLS. [{error}]"
            )
            self.end.set_exception(LeitaiError("HOST_UNREACHABLE", message, Blame.UNREACHABLE))
        else:
            self.end.set_exception(LeitaiError("SEAT_REFUSED", str(error)))


class _WatchedLink(ReconnectingLink):
    def __init__(self, watcher: _MatchWatcher) -> None:
        super().__init__(watcher.invitation.dial, say)
        self._watcher = watcher

    async def receive(self) -> pb.PlayResponse | None:
        try:
            if (response := await super().receive()) is not None:
                self._watcher.on_response(response)
        except LinkError as error:
            self._watcher.on_error(error)
            raise
        return response

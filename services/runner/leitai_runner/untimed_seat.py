"""Runs a bot in one seat of a match that has no referee and no turn limits."""

import asyncio
import contextlib
from typing import Any

from leitai.v1 import seat_pb2 as pb
from leitai_core.errors import LeitaiError
from leitai_core.text import plain
from leitai_runner.bots.program import Program
from leitai_runner.diagnosis.causes import cause_of
from leitai_runner.fake_referee import FakeReferee, FakeRefereeServer
from leitai_runner.processes.bot_group import BotGroup
from leitai_runner.processes.bot_process import Exit
from leitai_runner.processes.launcher import Launcher

_SECONDS_TO_EXIT = 5


class _BotFailedError(Exception):
    """The bot has exited, or else the message says what it did wrong."""


class UntimedSeat:
    """Starts a bot, and passes it the caller's messages, each once it has answered the last."""

    def __init__(
        self, program: Program, start: pb.Start, server: FakeRefereeServer, launcher: Launcher
    ) -> None:
        self._program = program
        self._start = start
        self._unsent: asyncio.Queue[pb.PlayResponse] = asyncio.Queue()
        self._action = ""
        self._tick: int | None = None
        self._fault = ""
        self._playing: asyncio.Task[None] | None = None
        self._is_killed = False
        self.has_ended = False
        """Whether the caller has sent `end`."""
        self.exited = asyncio.create_task(self._run(server, launcher))
        """Done once the bot and everything that it started are gone."""

    def send(self, response: pb.PlayResponse) -> None:
        """Queue an observation, or `end`, after which the bot has a few seconds to exit."""
        self._unsent.put_nowait(response)
        if response.HasField("end"):
            self.has_ended = True
            asyncio.get_running_loop().call_later(_SECONDS_TO_EXIT, self.kill)

    async def action(self, seconds: float) -> str:
        """Return the answer to the last observation. If there is none in time, kill the bot."""
        answered = asyncio.create_task(self._unsent.join())
        either: list[asyncio.Future[Any]] = [answered, self.exited]
        try:
            await asyncio.wait(either, timeout=seconds, return_when=asyncio.FIRST_COMPLETED)
            if answered.done():
                return self._action
        finally:
            answered.cancel()
        if not self.exited.done():
            self._fault = self._fault or f"it gave no answer in {seconds:g} seconds"
            self.kill()
        raise self._failure(await asyncio.shield(self.exited))

    def kill(self) -> None:
        self._is_killed = True
        if self._playing:
            self._playing.cancel()

    async def _run(self, server: FakeRefereeServer, launcher: Launcher) -> Exit:
        # Only `_play` is ever cancelled, so that nothing interrupts the cleaning up.
        group = BotGroup([self._program], launcher=launcher)
        async with server.fake_referee() as referee, group:
            if not self._is_killed:
                referee.exited = group.start(0, referee.address, referee.ticket).exited
                self._playing = asyncio.create_task(self._play(referee))
                try:
                    with contextlib.suppress(asyncio.CancelledError):
                        await self._playing
                except _BotFailedError as error:
                    self._fault = str(error)
            return (await group.stop(0))[0]

    async def _play(self, referee: FakeReferee) -> None:
        await _receive(referee)
        referee.send_to_bot(pb.PlayResponse(start=self._start))
        # As under a referee, a bot that does not say `ready` is played once its start-up is over.
        await referee.receive_from_bot(self._start.startup_ms / 1000)
        while not (response := await self._unsent.get()).HasField("end"):
            self._tick = response.observation.tick
            referee.send_to_bot(response)
            self._action = await _receive_action(referee, self._tick)
            self._unsent.task_done()
        referee.send_to_bot(response)
        referee.send_to_bot(None)
        await asyncio.shield(referee.exited)

    def _failure(self, ended: Exit) -> LeitaiError:
        when = "at its start" if self._tick is None else f"on tick {self._tick}"
        lines = [
            f"{self._program.name} failed in seat {self._start.seat} {when}: "
            f"{self._fault or ended.fault or cause_of(ended)}. `leitai check` shows more."
        ]
        if ended.last_lines:
            lines += ["Its log ends:", *(f"  {line}" for line in ended.last_lines)]
        return LeitaiError("BOT_FAILED", "\n".join(map(plain, lines)))


async def _receive(referee: FakeReferee) -> pb.PlayRequest:
    if (request := await referee.receive_from_bot(None)) is None:
        raise _BotFailedError
    return request


async def _receive_action(referee: FakeReferee, tick: int) -> str:
    """Wait for the action for `tick`. What a referee would count as a strike is a failure."""
    while True:
        request = await _receive(referee)
        if request.HasField("unreadable"):
            raise _BotFailedError(f"its action cannot be read ({request.unreadable.why[:200]})")
        if request.HasField("action") and request.action.tick == tick:
            return request.action.action_json
        if request.action.tick > tick:
            raise _BotFailedError(f"it sent an action for tick {request.action.tick}")

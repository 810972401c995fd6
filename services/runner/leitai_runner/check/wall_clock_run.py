"""Plays one script of a check against a running bot, timing it by the wall clock."""

import asyncio
import time

from leitai.v1 import seat_pb2 as pb
from leitai_core.game.match_settings import refund_seconds
from leitai_runner.check.rules import Rules
from leitai_runner.check.script_run import AbortRunError, CheckRun
from leitai_runner.check.scripts import Script
from leitai_runner.confinement import Process
from leitai_runner.diagnosis.causes import cause_of
from leitai_runner.fake_referee import FakeReferee

_GRACE_SECONDS = 5
"""How long to wait past a deadline, to distinguish a slow answer from none."""
_FLUSH_SECONDS = 1
_EXIT_SECONDS = 2


class WallClockRun(CheckRun):
    def __init__(self, script: Script, rules: Rules, referee: FakeReferee, bot: Process) -> None:
        super().__init__(script, rules)
        self._referee = referee
        self._bot = bot

    async def _start_up(self, says_ready: bool) -> None:
        allowed_ms, began = self._script.start.startup_ms, time.time()
        if await self._receive_within(allowed_ms / 1000, began) is None:
            raise self._abort("NEVER_JOINED", f"It did not join within {allowed_ms:,} ms.")
        self._referee.send_to_bot(pb.PlayResponse(start=self._script.start))
        seconds = allowed_ms / 1000
        if not says_ready:
            seconds = min(seconds, time.time() - began + _EXIT_SECONDS)
        if await self._receive_within(seconds, began) is None:
            self._add_never_ready()

    async def _deliver(self, message: pb.PlayResponse) -> None:
        self._referee.send_to_bot(message)

    async def _ask(self, message: pb.PlayResponse) -> tuple[pb.PlayRequest, float]:
        self._referee.send_to_bot(message)
        began = time.time()
        wait_seconds, asked_at = self._allowed_ms / 1000 + _GRACE_SECONDS, began
        while True:
            if (answer := await self._receive_within(wait_seconds, asked_at)) is None:
                raise await self._explain_silence()
            if answer.WhichOneof("message") in ("action", "unreadable"):
                break
            if answer.HasField("ready") and self._retract("NEVER_READY"):
                self._add("SLOW_START", "It said `ready` only after its start-up allowance.")
                began = time.time()
        return answer, await self._elapsed(began, self._script.start.turn_ms / 1000) * 1000

    async def _explain_silence(self) -> AbortRunError:
        """Send `end` to distinguish unflushed output, which appears on exit, from no answer."""
        self._referee.send_to_bot(pb.PlayResponse(end=self._script.end))
        return self._silence(await self._referee.receive_from_bot(_FLUSH_SECONDS) is not None)

    async def _end(self) -> None:
        self._referee.send_to_bot(pb.PlayResponse(end=self._script.end))
        self._referee.send_to_bot(None)
        exited = self._referee.exited
        if not (await asyncio.wait([exited], timeout=_EXIT_SECONDS))[0]:
            self._add("BAD_EXIT", f"It was still running {_EXIT_SECONDS} s after the end.")
        elif exited.result().code:
            self._add("BAD_EXIT", f"After the end, {cause_of(exited.result())}.")

    async def _elapsed(self, since: float, allowed: float) -> float:
        """Return the seconds since `since`. Past `allowed`, deduct CPU wait, as a match does."""
        if (seconds := time.time() - since) < allowed:
            return seconds
        return seconds - refund_seconds(await self._bot.cpu_wait(since))

    async def _receive_within(self, seconds: float, since: float) -> pb.PlayRequest | None:
        while (left := seconds - await self._elapsed(since, seconds)) > 0:
            if (request := await self._referee.receive_from_bot(left)) is not None:
                return request
            if self._referee.exited.done():
                raise self._crash(self._referee.exited.result())
        return None

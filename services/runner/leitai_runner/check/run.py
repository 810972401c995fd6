"""One run of a bot through one script."""

import asyncio
import time
from collections.abc import Callable

from leitai.v1 import seat_pb2 as pb
from leitai_core.game.actions import MAX_MESSAGE_BYTES
from leitai_core.game.match_settings import owed_seconds
from leitai_runner.check.findings import Finding
from leitai_runner.check.scripts import Script
from leitai_runner.confinement import Process
from leitai_runner.diagnosis.causes import cause_of
from leitai_runner.diagnosis.inaction import is_empty
from leitai_runner.fake_referee import Stage

_PATIENCE_SECONDS = 5
"""Beyond a deadline, to tell a slow answer from none."""
_FLUSH_SECONDS = 1
_EXIT_SECONDS = 2

JudgeAction = Callable[[str], str | None]
"""Says what is wrong with an action's JSON, if anything is."""


class _GiveUpError(Exception):
    """There is no going on with this run."""


class Sitting:
    def __init__(self, script: Script, stage: Stage, bot: Process, judge: JudgeAction) -> None:
        self.findings: list[Finding] = []
        self.turn_ms: list[float] = []
        self.has_acted = False
        self._script = script
        self._stage = stage
        self._bot = bot
        self._judge = judge
        self._tick: int | None = None
        self._bank_ms = float(script.start.time_bank_ms)

    async def run(self, *, says_ready: bool) -> None:
        try:
            await self._start_up(says_ready)
            for message in self._script.messages:
                self._stage.tell(message)
                if message.HasField("observation"):
                    await self._take_turn(message.observation)
        except _GiveUpError:
            return
        self._tick = None
        await self._end()

    async def _start_up(self, says_ready: bool) -> None:
        allowed_ms, began = self._script.start.startup_ms, time.time()
        if await self._hear_within(allowed_ms / 1000, began) is None:
            raise self._give_up("NEVER_JOINED", f"It did not join within {allowed_ms:,} ms.")
        self._stage.tell(pb.PlayResponse(start=self._script.start))
        seconds = allowed_ms / 1000
        if not says_ready:
            seconds = min(seconds, time.time() - began + _EXIT_SECONDS)
        if await self._hear_within(seconds, began) is None:
            self._find("NEVER_READY", f"It did not say `ready` within {allowed_ms:,} ms.")

    async def _take_turn(self, seen: pb.Observation) -> None:
        self._tick, began = seen.tick, time.time()
        allowed_ms = self._script.start.turn_ms + self._bank_ms
        patience, asked_at = allowed_ms / 1000 + _PATIENCE_SECONDS, began
        while True:
            if (answer := await self._hear_within(patience, asked_at)) is None:
                raise await self._explain_silence()
            if answer.WhichOneof("message") in ("action", "unreadable"):
                break
            if answer.HasField("ready") and self._take_back("NEVER_READY"):
                self._find("SLOW_START", "It said `ready` only after its start-up allowance.")
                began = time.time()
        if seen.deadline_ms:
            spent = await self._spent(began, self._script.start.turn_ms / 1000)
            self._time(spent * 1000, allowed_ms)
        self.has_acted |= answer.HasField("unreadable") or not is_empty(answer.action.action_json)
        if answer.HasField("unreadable"):
            self._find("MALFORMED_ACTION", f"Its message cannot be read: {answer.unreadable.why}.")
        elif answer.action.tick != seen.tick:
            raise self._give_up("WRONG_TICK", f"It answered tick {answer.action.tick}.")
        elif answer.action.ByteSize() > MAX_MESSAGE_BYTES:
            self._find("MALFORMED_ACTION", f"Its message is over {MAX_MESSAGE_BYTES:,} bytes.")
        # In a thread, since a runner has other bots to time and leases to keep.
        elif (text := answer.action.action_json) and (
            why := await asyncio.to_thread(self._judge, text)
        ):
            self._find("MALFORMED_ACTION", f"Its action is wrong: {why}.")

    def _time(self, ms: float, allowed_ms: float) -> None:
        turn_ms = self._script.start.turn_ms
        self.turn_ms.append(ms)
        self._bank_ms = max(0, self._bank_ms - max(0, ms - turn_ms))
        if ms > turn_ms:
            code = "TOO_SLOW" if ms > allowed_ms else "USES_BANK"
            self._find(code, f"It took {ms:,.0f} ms, and a turn has {turn_ms:,}.")

    async def _explain_silence(self) -> _GiveUpError:
        """A program that has not flushed does so when it exits."""
        self._stage.tell(pb.PlayResponse(end=self._script.end))
        if await self._stage.hear(_FLUSH_SECONDS) is None:
            return self._give_up("NO_ANSWER", "It did not answer.")
        self._take_back("NEVER_READY")
        return self._give_up("UNFLUSHED", "Its output came only once its input had been closed.")

    async def _end(self) -> None:
        self._stage.tell(pb.PlayResponse(end=self._script.end))
        self._stage.tell(None)
        exited = self._stage.exited
        if not (await asyncio.wait([exited], timeout=_EXIT_SECONDS))[0]:
            self._find("BAD_EXIT", f"It was still running {_EXIT_SECONDS} s after the end.")
        elif exited.result().code:
            self._find("BAD_EXIT", f"After the end, {cause_of(exited.result())}.")

    async def _spent(self, since: float, allowed: float) -> float:
        """The time since then. As in a match, past `allowed` its wait for the CPU is left out."""
        if (seconds := time.time() - since) < allowed:
            return seconds
        return seconds - owed_seconds(await self._bot.cpu_wait(since))

    async def _hear_within(self, seconds: float, since: float) -> pb.PlayRequest | None:
        while (left := seconds - await self._spent(since, seconds)) > 0:
            if (heard := await self._hear(left)) is not None:
                return heard
        return None

    async def _hear(self, seconds: float) -> pb.PlayRequest | None:
        heard = await self._stage.hear(max(0, seconds))
        if heard is None and self._stage.exited.done():
            ended = self._stage.exited.result()
            cause = cause_of(ended)
            message = f"It left before the end: {cause}." if cause == ended.how else f"{cause}."
            raise self._give_up("CRASHED", message)
        return heard

    def _find(self, code: str, message: str) -> None:
        self.findings.append(Finding(code, message, self._script.name, self._tick))

    def _take_back(self, code: str) -> bool:
        was_found = any(each.code == code for each in self.findings)
        self.findings = [each for each in self.findings if each.code != code]
        return was_found

    def _give_up(self, code: str, message: str) -> _GiveUpError:
        self._find(code, message)
        return _GiveUpError()

"""Plays one script of a check against a running bot, and records findings and turn times."""

import asyncio
import time

from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match
from referencing import Registry

from leitai.v1 import seat_pb2 as pb
from leitai_core.game import actions
from leitai_core.game.manifests import Cartridge
from leitai_core.game.match_settings import refund_seconds
from leitai_runner.check.findings import Finding
from leitai_runner.check.scripts import Script
from leitai_runner.confinement import Process
from leitai_runner.diagnosis.causes import cause_of, is_empty
from leitai_runner.fake_referee import FakeReferee

_GRACE_SECONDS = 5
"""How long to wait past a deadline, to distinguish a slow answer from none."""
_FLUSH_SECONDS = 1
_EXIT_SECONDS = 2


class _AbortRunError(Exception):
    """The run cannot continue. The reason has been recorded as a finding."""


class CheckRun:
    def __init__(
        self, script: Script, referee: FakeReferee, bot: Process, cartridge: Cartridge
    ) -> None:
        self.findings: list[Finding] = []
        self.turn_ms: list[float] = []
        self.has_acted = False
        self._script = script
        self._referee = referee
        self._bot = bot
        self._cartridge = cartridge
        self._tick: int | None = None
        self._bank_ms = float(script.start.time_bank_ms)

    async def run(self, *, says_ready: bool) -> None:
        try:
            await self._start_up(says_ready)
            for message in self._script.messages:
                self._referee.send_to_bot(message)
                if message.HasField("observation"):
                    await self._take_turn(message.observation)
        except _AbortRunError:
            return
        self._tick = None
        await self._end()

    async def _start_up(self, says_ready: bool) -> None:
        allowed_ms, began = self._script.start.startup_ms, time.time()
        if await self._receive_within(allowed_ms / 1000, began) is None:
            raise self._abort("NEVER_JOINED", f"It did not join within {allowed_ms:,} ms.")
        self._referee.send_to_bot(pb.PlayResponse(start=self._script.start))
        seconds = allowed_ms / 1000
        if not says_ready:
            seconds = min(seconds, time.time() - began + _EXIT_SECONDS)
        if await self._receive_within(seconds, began) is None:
            self._add("NEVER_READY", f"It did not say `ready` within {allowed_ms:,} ms.")

    async def _take_turn(self, observation: pb.Observation) -> None:
        self._tick, began = observation.tick, time.time()
        allowed_ms = self._script.start.turn_ms + self._bank_ms
        wait_seconds, asked_at = allowed_ms / 1000 + _GRACE_SECONDS, began
        while True:
            if (answer := await self._receive_within(wait_seconds, asked_at)) is None:
                raise await self._explain_silence()
            if answer.WhichOneof("message") in ("action", "unreadable"):
                break
            if answer.HasField("ready") and self._retract("NEVER_READY"):
                self._add("SLOW_START", "It said `ready` only after its start-up allowance.")
                began = time.time()
        if observation.deadline_ms:
            elapsed = await self._elapsed(began, self._script.start.turn_ms / 1000)
            self._add_time(elapsed * 1000, allowed_ms)
        self.has_acted |= answer.HasField("unreadable") or not is_empty(answer.action.action_json)
        if answer.HasField("unreadable"):
            self._add("MALFORMED_ACTION", f"Its message cannot be read: {answer.unreadable.why}.")
        elif answer.action.tick != observation.tick:
            raise self._abort("WRONG_TICK", f"It answered tick {answer.action.tick}.")
        elif answer.action.ByteSize() > actions.MAX_MESSAGE_BYTES:
            self._add(
                "MALFORMED_ACTION", f"Its message is over {actions.MAX_MESSAGE_BYTES:,} bytes."
            )
        # In a thread, since a runner has other bots to time and leases to keep.
        elif (text := answer.action.action_json) and (
            why := await asyncio.to_thread(judge_action, self._cartridge, text)
        ):
            self._add("MALFORMED_ACTION", f"Its action is wrong: {why}.")

    def _add_time(self, ms: float, allowed_ms: float) -> None:
        turn_ms = self._script.start.turn_ms
        self.turn_ms.append(ms)
        self._bank_ms = max(0, self._bank_ms - max(0, ms - turn_ms))
        if ms > turn_ms:
            code = "TOO_SLOW" if ms > allowed_ms else "USES_BANK"
            self._add(code, f"It took {ms:,.0f} ms, and a turn has {turn_ms:,}.")

    async def _explain_silence(self) -> _AbortRunError:
        """Send `end` to distinguish unflushed output, which appears on exit, from no answer."""
        self._referee.send_to_bot(pb.PlayResponse(end=self._script.end))
        if await self._referee.receive_from_bot(_FLUSH_SECONDS) is None:
            return self._abort("NO_ANSWER", "It did not answer.")
        self._retract("NEVER_READY")
        return self._abort("UNFLUSHED", "Its output came only once its input had been closed.")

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
                ended = self._referee.exited.result()
                cause = cause_of(ended)
                message = f"It left before the end: {cause}." if cause == ended.how else f"{cause}."
                raise self._abort("CRASHED", message)
        return None

    def _add(self, code: str, message: str) -> None:
        self.findings.append(Finding(code, message, self._script.name, self._tick))

    def _retract(self, code: str) -> bool:
        was_found = any(each.code == code for each in self.findings)
        self.findings = [each for each in self.findings if each.code != code]
        return was_found

    def _abort(self, code: str, message: str) -> _AbortRunError:
        self._add(code, message)
        return _AbortRunError()


def judge_action(cartridge: Cartridge, text: str) -> str | None:
    """Return what is wrong with an action's JSON, or None if it is valid."""
    try:
        action = actions.parse_strict(text)
        if cartridge.orders is None:
            actions.read_strict(text, actions.MAX_ACTION_BYTES)
    except actions.BadActionError as breach:
        return str(breach)
    if action is None or cartridge.action_schema is None:
        return None
    # With an empty registry, no reference in a schema is ever fetched.
    validator = Draft202012Validator(cartridge.action_schema, registry=Registry())
    error = best_match(validator.iter_errors(action))
    return f"at {error.json_path}, {error.message[:200]}" if error else None

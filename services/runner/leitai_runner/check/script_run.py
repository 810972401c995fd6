"""Plays one script of a check, and records findings and turn times. A subclass has the clock."""

import abc
import asyncio

from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match
from referencing import Registry

from leitai.v1 import seat_pb2 as pb
from leitai_core.game import actions
from leitai_core.game.manifests import Cartridge
from leitai_core.match.stops import Stop
from leitai_runner.check.findings import Finding
from leitai_runner.check.rules import Rules
from leitai_runner.check.scripts import Script
from leitai_runner.diagnosis.causes import cause_of, is_empty
from leitai_runner.processes.bot_process import Exit


class AbortRunError(Exception):
    """The run cannot continue. The reason has been recorded as a finding."""


class CheckRun(abc.ABC):
    def __init__(self, script: Script, rules: Rules) -> None:
        self.findings: list[Finding] = []
        self.turn_ms: list[float] = []
        self.has_acted = False
        self.had_effect = False
        """Whether the game would have acted on any of the bot's answers."""
        self._script = script
        self._rules = rules
        self._tick: int | None = None
        self._bank_ms = float(script.start.time_bank_ms)

    async def run(self, *, says_ready: bool) -> None:
        try:
            await self._start_up(says_ready)
            for message in self._script.messages:
                is_turn = message.HasField("observation")
                await (self._take_turn if is_turn else self._deliver)(message)
        except AbortRunError:
            return
        self._tick = None
        await self._end()

    @abc.abstractmethod
    async def _start_up(self, says_ready: bool) -> None: ...

    @abc.abstractmethod
    async def _deliver(self, message: pb.PlayResponse) -> None:
        """Send a message that needs no answer."""

    @abc.abstractmethod
    async def _ask(self, message: pb.PlayResponse) -> tuple[pb.PlayRequest, float]:
        """Send an observation, and return the answer and the milliseconds that it took."""

    @abc.abstractmethod
    async def _end(self) -> None: ...

    @property
    def _allowed_ms(self) -> float:
        return self._script.start.turn_ms + self._bank_ms

    async def _take_turn(self, message: pb.PlayResponse) -> None:
        observation = message.observation
        self._tick = observation.tick
        answer, ms = await self._ask(message)
        if observation.deadline_ms:
            self._add_time(ms, self._allowed_ms)
        self.has_acted |= answer.HasField("unreadable") or not is_empty(answer.action.action_json)
        if answer.HasField("unreadable"):
            self._add("MALFORMED_ACTION", f"Its message cannot be read: {answer.unreadable.why}.")
        elif answer.action.tick != observation.tick:
            raise self._abort("WRONG_TICK", f"It answered tick {answer.action.tick}.")
        elif answer.action.ByteSize() > actions.MAX_MESSAGE_BYTES:
            self._add(
                "MALFORMED_ACTION", f"Its message is over {actions.MAX_MESSAGE_BYTES:,} bytes."
            )
        else:
            await self._judge(answer.action.action_json, observation)

    async def _judge(self, text: str, seen: pb.Observation) -> None:
        # In threads, since a runner has other bots to time and leases to keep.
        if text and (why := await asyncio.to_thread(judge_action, self._rules.cartridge, text)):
            self._add("MALFORMED_ACTION", f"Its action is wrong: {why}.")
        # The answer to a turn that is already over never reaches the game.
        elif seen.deadline_ms or seen.bank_ms:
            seat, state = self._script.start.seat, self._script.states.get(seen.tick)
            ruling = await asyncio.to_thread(self._rules.judge, text, seat, seen, state)
            self.had_effect |= ruling.takes_effect
            if ruling.code:
                self._add(ruling.code, ruling.message)

    def _add_time(self, ms: float, allowed_ms: float) -> None:
        turn_ms = self._script.start.turn_ms
        self.turn_ms.append(ms)
        self._bank_ms = max(0, self._bank_ms - max(0, ms - turn_ms))
        if ms > turn_ms:
            code = "TOO_SLOW" if ms > allowed_ms else "USES_BANK"
            self._add(code, f"It took {ms:,.0f} ms, and a turn has {turn_ms:,}.")

    def _add_never_ready(self) -> None:
        allowed_ms = self._script.start.startup_ms
        self._add("NEVER_READY", f"It did not say `ready` within {allowed_ms:,} ms.")

    def _silence(self, answered_after_end: bool) -> AbortRunError:
        if not answered_after_end:
            return self._abort("NO_ANSWER", "It did not answer.")
        self._retract("NEVER_READY")
        return self._abort("UNFLUSHED", "Its output came only once its input had been closed.")

    def _crash(self, ended: Exit) -> AbortRunError:
        cause = cause_of(ended)
        if ended.stop and ended.stop is not Stop.EXITED:
            return self._abort(
                ended.stop, f"It was stopped: {cause.removesuffix(f' ({ended.stop})')}."
            )
        message = f"It left before the end: {cause}." if cause == ended.how else f"{cause}."
        return self._abort("CRASHED", message)

    def _add(self, code: str, message: str) -> None:
        self.findings.append(Finding(code, message, self._script.name, self._tick))

    def _retract(self, code: str) -> bool:
        was_found = any(each.code == code for each in self.findings)
        self.findings = [each for each in self.findings if each.code != code]
        return was_found

    def _abort(self, code: str, message: str) -> AbortRunError:
        self._add(code, message)
        return AbortRunError()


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

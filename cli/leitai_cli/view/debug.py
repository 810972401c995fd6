"""Gives a bot the views that a seat had in a replay, and compares its actions with the record."""

import contextlib
from dataclasses import dataclass
from typing import Any

import msgspec
from msgspec import Raw

from leitai.v1 import seat_pb2 as pb
from leitai_cli.output import say
from leitai_cli.view.debuggee import Debuggee, run_metered, run_on_terminal
from leitai_core.game.actions import BadActionError
from leitai_core.game.canonical import canonical
from leitai_core.local.replay_engine import engine_of, game_of
from leitai_core.local.replay_files import check_seat, find_replay
from leitai_core.match.order_limits import OrderCheck, Refused, admit
from leitai_core.match.replay import Replay, ReplayFile, is_random_opening
from leitai_core.match.rerun import views_of
from leitai_core.match.terms import Terms
from leitai_core.match.time_banks import TimeBanks
from leitai_referee.delivery import TurnRequest
from leitai_runner.processes.bot_process import Exit


@dataclass(frozen=True)
class Difference:
    tick: int
    recorded: Any
    now: Any
    """The action as the referee would admit it, or the reason why it would be a strike."""


@dataclass
class Findings:
    first_difference: Difference | None = None
    differences: int = 0
    compared: int = 0
    missed: int = 0
    stopped: str | None = None
    """When and how the bot exited, if it did so early."""


async def debug_bot(
    name: str, bot: str, seat: int, until: int | None, *, metered: bool, quiet: bool
) -> Findings:
    replay = ReplayFile(find_replay(name)).replay
    check_seat(replay, seat)
    game, meter = game_of(replay), replay.settings.meter
    invoke = engine_of(replay)
    running = (
        run_metered(game, bot, meter.memory_mib if meter else None, quiet=quiet)
        if metered
        else run_on_terminal(game, bot, quiet=quiet)
    )
    async with running as debuggee, contextlib.aclosing(views_of(replay, invoke)) as ticks:
        say(f"Giving {debuggee.name} the views of seat {seat}, with no deadline.")
        if replay.fork_tick:
            say(f"The match forked at tick {replay.fork_tick}. Answers count from there.")
        if meter and not metered:
            say("The match was metered. If the bot reads a clock or entropy, add --metered.")
        session = _DebugSession(replay, seat, debuggee)
        await session.begin()
        forfeit = replay.seats[seat].forfeit_tick
        last = min(each for each in (until, forfeit, len(replay.ticks)) if each is not None)
        for tick in range(min(last + 1, len(replay.ticks))):
            if session.findings.stopped:
                break
            view = (await anext(ticks)).get(seat)
            if view and not is_random_opening(tick, replay.forks, replay.settings):
                await session.take_turn(tick, view)
            session.banks.charge(tick, replay.ticks[tick])
        await debuggee.end(pb.End(ranks=replay.ranks, scores=replay.scores, reason=replay.reason))
    return session.findings


class _DebugSession:
    """Plays the referee's part for one seat, from the replay."""

    def __init__(self, replay: Replay, seat: int, debuggee: Debuggee) -> None:
        self.findings = Findings()
        self._replay = replay
        self._seat = seat
        self._debuggee = debuggee
        orders = replay.settings.orders
        self._orders = OrderCheck(orders) if orders else None
        self._refused: Refused | None = None
        self._strikes = 0
        self.banks = TimeBanks.of(replay)

    async def begin(self) -> None:
        if ended := await self._debuggee.start(Terms.of(self._replay).start_message(self._seat)):
            self._note_exit("before it joined", ended)

    async def take_turn(self, tick: int, view: Raw) -> None:
        settings, turn = self._replay.settings, self._replay.ticks[tick][self._seat]
        assert turn
        # Send the original deadlines, for a bot that budgets its time. They are not enforced.
        due, game_ms = settings.turn_ms / 1000, tick * settings.step_ms
        last_chance = due + self.banks.left_us[self._seat] / 1e6
        request = TurnRequest(tick, game_ms, str(view, "utf-8"), due, last_chance, self._refused)
        if settings.shows_banks:
            request.banks_us, request.seat = self.banks.left_us, self._seat
        request.strikes = self._strikes
        self._refused, self._strikes = turn.refused, self._strikes + bool(turn.strike)
        answer = await self._debuggee.ask(request.message(0))
        if isinstance(answer, Exit):
            return self._note_exit(f"on tick {tick}", answer)
        if tick < self._replay.fork_tick:
            # The recorded orders, and not this bot's, count towards the limit for a minute.
            if self._orders:
                self._orders.check(msgspec.json.decode(turn.action), view, game_ms)
        elif turn.illegal_action is not msgspec.UNSET:
            self._compare(
                tick, canonical(turn.illegal_action), self._admitted_action(answer, request)
            )
        elif turn.strike or tick == self._replay.seats[self._seat].forfeit_tick:
            self.findings.missed += 1
        else:
            self._compare(tick, canonical(turn.action), self._admitted_action(answer, request))
        return None

    def _admitted_action(self, answer: pb.PlayRequest, request: TurnRequest) -> bytes:
        try:
            if answer.HasField("unreadable"):
                raise BadActionError(answer.unreadable.why)
            if answer.action.tick != request.tick:
                raise BadActionError(f"it answers tick {answer.action.tick}")
            text = answer.action.action_json or "null"
            return admit(text, self._orders, request.view, request.game_ms)[0]
        except BadActionError as breach:
            return msgspec.json.encode(f"a strike: {breach}")

    def _compare(self, tick: int, recorded: bytes, now: bytes) -> None:
        found = self.findings
        found.compared += 1
        if recorded != now and not (self._orders and {recorded, now} == {b"null", b"[]"}):
            found.differences += 1
            if not found.first_difference:
                found.first_difference = Difference(
                    tick, *map(msgspec.json.decode, (recorded, now))
                )

    def _note_exit(self, when: str, ended: Exit) -> None:
        self.findings.stopped = f"{when}: {ended.how}"

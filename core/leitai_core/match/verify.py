"""Checks a replay by playing its actions again."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import msgspec
from msgspec import UNSET, Raw

from leitai_core.digests import digest_of
from leitai_core.errors import Blame, LeitaiError
from leitai_core.game.canonical import canonical
from leitai_core.game.match_settings import Settings
from leitai_core.match.forfeits import (
    ILLEGAL_MOVE,
    NO_MOVE,
    OUT_OF_TIME,
    final_ranks,
    final_reason,
    too_few_remain,
)
from leitai_core.match.legal_moves import move_fault
from leitai_core.match.order_limits import OrderCheck
from leitai_core.match.recording import Reader
from leitai_core.match.replay import Fork, Replay, ReplayFile, Turn, actions_of, is_random_opening
from leitai_core.match.seeds import commitment
from leitai_core.match.time_banks import TimeBanks
from leitai_core.match.wave import Invoke, Wave

_ROUNDING_US = 1000


@dataclass(frozen=True)
class Fault:
    message: str
    tick: int | None = None
    seat: int | None = None

    def __str__(self) -> str:
        places = {"tick": self.tick, "seat": self.seat}
        where = ", ".join(f"{name} {at}" for name, at in places.items() if at is not None)
        return f"{where}: {self.message}" if where else self.message


class TickCheck:
    """Checks a match's recorded ticks, in order, against the views that the game gives now."""

    def __init__(self, seats: int, forks: Sequence[Fork], settings: Settings) -> None:
        self._forks = forks
        self._settings = settings
        orders = settings.orders
        self._orders = [OrderCheck(orders) if orders else None for _ in range(seats)]

    def fault(self, tick: int, turns: Sequence[Turn | None], wave: Wave) -> Fault | None:
        settings = self._settings
        if wave.is_over or len(turns) != len(self._orders):
            return Fault("the match has no such tick", tick)
        views = wave.views[0] if settings.asks_on(tick) else {}
        is_random = is_random_opening(tick, self._forks, settings)
        for seat, turn in enumerate(turns):
            orders = None if is_random else self._orders[seat]
            if difference := _compare_turn(turn, views.get(seat), orders, tick * settings.step_ms):
                return Fault(difference, tick, seat)
        return None


async def find_faults(file: ReplayFile, invoke: Invoke) -> list[Fault]:
    """List where a rerun first differs, then any fault in the seed commitment or signature."""
    replay = file.replay
    faults = []
    try:
        if difference := await _first_difference(replay, invoke):
            faults.append(difference)
    except LeitaiError as error:
        # An edited replay can make the engine fail, and that is no fault of the game.
        if file.is_signed():
            raise
        faults.append(Fault(f"it cannot be played again ({error.code})"))
    if not _forks_fit(replay):
        faults.append(Fault("its forks do not fit its ticks, seats and settings"))
    if commitment(replay.seed, replay.salt) != replay.seed_commitment:
        faults.append(Fault("the seed and salt are not those that the referee committed to"))
    if file.signature is None:
        faults.append(Fault("it has no signature"))
    elif not file.is_signed():
        faults.append(Fault("it was changed after the referee signed it"))
    return faults


def _forks_fit(replay: Replay) -> bool:
    ticks = [fork.tick for fork in replay.forks]
    return not ticks or (
        ticks == sorted(set(ticks))
        and ticks[-1] == replay.settings.opening_ticks <= len(replay.ticks)
        and all(len(fork.seats) == len(replay.seats) for fork in replay.forks)
    )


async def _first_difference(replay: Replay, invoke: Invoke) -> Fault | None:
    wave = Wave(invoke, replay.engine_digest, len(replay.seats))
    recorded_deltas, same = iter(replay.deltas), _delta_comparison(replay)
    check, tick = TickCheck(len(replay.seats), replay.forks, replay.settings), None
    banks = TimeBanks.of(replay)
    try:
        await wave.start(
            Raw(canonical(replay.map)), [replay.seed], replay.max_turns, replay.seat_options
        )
        if replay.outside and not (wave.outside and same(replay.outside.start, wave.outside.start)):
            return Fault("the seed and the board do not give the recorded start")
        for tick, turns in enumerate(replay.ticks):
            if fault := check.fault(tick, turns, wave) or _ruling_fault(replay, tick, wave, banks):
                return fault
            banks.charge(tick, turns)
            actions = {seat: Raw(canonical(each)) for seat, each in actions_of(turns).items()}
            for delta in await wave.step(actions):
                recorded = next(recorded_deltas, None)
                if recorded is None or not same(recorded, delta):
                    return Fault("the actions do not give the recorded delta", tick)
        if next(recorded_deltas, None) is not None:
            return Fault("it has more deltas than its ticks give")
        return await _compare_result(replay, wave)
    except LeitaiError as error:
        if error.blame is not Blame.INPUT:
            raise
        return Fault(f"the game refuses what is recorded: {error}", tick)


def _delta_comparison(replay: Replay) -> Callable[[Raw, Raw], bool]:
    """Return a test of whether the next recorded delta says the same as the next one played."""
    if not replay.outside:
        return lambda recorded, played: canonical(recorded) == canonical(played)
    # Another version of the compressor may pack the same turn into other bytes.
    then, now = Reader(), Reader()
    return lambda recorded, played: then.read(recorded) == now.read(played)


def _compare_turn(
    turn: Turn | None, view: Raw | None, orders: OrderCheck | None, game_ms: int
) -> str | None:
    if turn is None:
        return None if view is None else "the game asks this seat, and the record does not"
    if view is None:
        return "the record asks this seat, and the game does not"
    if turn.view_digest != digest_of(memoryview(view)):
        return "the view is not the one recorded"
    action = canonical(turn.action)
    passed_none = turn.action_digest is None and action == b"null"
    if not passed_none and turn.action_digest != digest_of(action):
        return "the action does not match its digest"
    if orders and (refused := orders.check(msgspec.json.decode(action), view, game_ms)[1]):
        return f"the action has orders that are not allowed: {', '.join(refused.counts)}"
    return None


def _ruling_fault(replay: Replay, tick: int, wave: Wave, banks: TimeBanks) -> Fault | None:
    """Rule again on a tick's moves and clocks, and compare that with the recorded forfeits."""
    settings = replay.settings
    if is_random_opening(tick, replay.forks, settings):
        return None
    for number, (seat, turn) in enumerate(zip(replay.seats, replay.ticks[tick], strict=True)):
        if turn is None or (seat.forfeit_tick is not None and seat.forfeit_tick < tick):
            continue
        forfeit = seat.forfeit if seat.forfeit_tick == tick else None
        difference = _compare_move(turn, wave.views[0][number], forfeit, settings)
        is_timed = settings.times_humans or not seat.human
        if not difference and is_timed and tick >= replay.fork_tick:
            difference = _compare_time(turn, banks.left_us[number], forfeit, settings)
        if difference:
            return Fault(difference, tick, number)
    return None


def _compare_move(turn: Turn, view: Raw, forfeit: str | None, settings: Settings) -> str | None:
    sent = turn.action if turn.illegal_action is UNSET else turn.illegal_action
    fault = move_fault(sent, view) if settings.illegal_move_loses else None
    is_illegal = fault is not None and fault.cause == ILLEGAL_MOVE
    if not is_illegal and (forfeit == ILLEGAL_MOVE or turn.illegal_action is not UNSET):
        return "the record calls its move illegal, and the game does not"
    if forfeit == NO_MOVE and not (fault or (settings.illegal_move_loses and turn.strike)):
        return "the record says that it failed to move, and it did not"
    if fault and (forfeit is None or (is_illegal and forfeit != ILLEGAL_MOVE)):
        return f"{fault.detail}, but it did not forfeit for that"
    return None


def _compare_time(turn: Turn, bank_us: int, forfeit: str | None, settings: Settings) -> str | None:
    left_us = settings.turn_ms * 1000 + bank_us - turn.time_us
    if forfeit == OUT_OF_TIME and left_us > _ROUNDING_US:
        return f"the record says that it ran out of time, and it had {left_us / 1000:,.0f} ms left"
    if settings.has_time_control and left_us < -_ROUNDING_US:
        return "it took more time than its clock had"
    return None


def _was_asked(replay: Replay, seat: int, tick: int | None) -> bool:
    if tick is None or not 0 <= tick < len(replay.ticks):
        return False
    is_random = is_random_opening(tick, replay.forks, replay.settings)
    return replay.ticks[tick][seat] is not None and not is_random


async def _compare_result(replay: Replay, wave: Wave) -> Fault | None:
    for number, seat in enumerate(replay.seats):
        needs_a_turn = seat.forfeit in (ILLEGAL_MOVE, NO_MOVE, OUT_OF_TIME)
        if needs_a_turn and not _was_asked(replay, number, seat.forfeit_tick):
            return Fault(f"it forfeits as {seat.forfeit} on no turn of its own", seat=number)
        turns = (turns[number] for turns in replay.ticks)
        if seat.strikes != sum(1 for turn in turns if turn and turn.strike):
            return Fault("its strikes do not add up", seat=number)
    forfeits = [seat.forfeit_tick for seat in replay.seats]
    if not (wave.is_over or too_few_remain(forfeits) or len(replay.ticks) == replay.max_turns):
        return Fault("the record stops before the match does", len(replay.ticks))
    [standing] = await wave.standings()
    played = {
        "engine_ranks": standing.ranks,
        "scores": standing.scores,
        "turns": standing.turns,
        "reason": final_reason(standing.reason, forfeits),
        "ranks": final_ranks(standing.ranks, forfeits),
    }
    for name, value in played.items():
        if getattr(replay, name) != value:
            return Fault(f"playing it gives {name} {value}, not {getattr(replay, name)}")
    return None

"""Checks a replay by playing its actions again."""

from dataclasses import dataclass

import msgspec
from msgspec import Raw

from leitai_core.digests import digest_of
from leitai_core.errors import Blame, LeitaiError
from leitai_core.game.canonical import canonical
from leitai_core.match.forfeits import final_ranks, final_reason, too_few_remain
from leitai_core.match.order_limits import OrderCheck
from leitai_core.match.replay import Replay, ReplayFile, Turn, actions_of
from leitai_core.match.seeds import commitment
from leitai_core.match.wave import Invoke, Wave


@dataclass(frozen=True)
class Fault:
    message: str
    tick: int | None = None
    seat: int | None = None

    def __str__(self) -> str:
        places = {"tick": self.tick, "seat": self.seat}
        where = ", ".join(f"{name} {at}" for name, at in places.items() if at is not None)
        return f"{where}: {self.message}" if where else self.message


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
    if commitment(replay.seed, replay.salt) != replay.seed_commitment:
        faults.append(Fault("the seed and salt are not those that the referee committed to"))
    if file.signature is None:
        faults.append(Fault("it has no signature"))
    elif not file.is_signed():
        faults.append(Fault("it was changed after the referee signed it"))
    return faults


async def _first_difference(replay: Replay, invoke: Invoke) -> Fault | None:
    wave = Wave(invoke, replay.engine_digest, len(replay.seats))
    recorded_deltas = iter(replay.deltas)
    settings, tick = replay.settings, None
    checks = [OrderCheck(settings.orders) if settings.orders else None for _ in replay.seats]
    try:
        await wave.start(
            Raw(canonical(replay.map)), [replay.seed], replay.max_turns, replay.seat_options
        )
        for tick, turns in enumerate(replay.ticks):
            if wave.is_over or len(turns) != len(replay.seats):
                return Fault("the match has no such tick", tick)
            views = wave.views[0] if settings.asks_on(tick) else {}
            for seat, turn in enumerate(turns):
                game_ms = tick * settings.step_ms
                check = checks[seat] if tick >= settings.opening_ticks else None
                if difference := _compare_turn(turn, views.get(seat), check, game_ms):
                    return Fault(difference, tick, seat)
            actions = {seat: Raw(canonical(each)) for seat, each in actions_of(turns).items()}
            for delta in await wave.step(actions):
                recorded = next(recorded_deltas, None)
                if recorded is None or canonical(recorded) != canonical(delta):
                    return Fault("the actions do not give the recorded delta", tick)
        if next(recorded_deltas, None) is not None:
            return Fault("it has more deltas than its ticks give")
        return await _compare_result(replay, wave)
    except LeitaiError as error:
        if error.blame is not Blame.INPUT:
            raise
        return Fault(f"the game refuses what is recorded: {error}", tick)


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


async def _compare_result(replay: Replay, wave: Wave) -> Fault | None:
    for number, seat in enumerate(replay.seats):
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

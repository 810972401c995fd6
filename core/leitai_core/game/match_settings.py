"""A match's time limits and order budgets: the game's defaults, overridden by the request."""

from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from leitai.v1.referee_pb2 import CpuWait, MatchSpec
from leitai_core.errors import LeitaiError
from leitai_core.game.manifests import MAX_MS, MAX_ORDERS, MAX_TURNS, STARTUP_MS, Cartridge, Orders

DEADLINE_SHARE = 0.9
"""The share of a real-time tick that bots may use. The referee steps the game in the rest."""
MAX_REFUND_SECONDS = 120.0
"""The most CPU wait that is refunded to a bot in one turn, or in its start-up."""
_REAL_TIME_TICK_MS = 200
_MIN_REAL_TIME_TICK_MS = 10


class Meter(Struct, frozen=True, kw_only=True):
    """What a metered bot's times depend on. `Meter` in referee.proto describes the fields."""

    fuel_per_ms: int
    runtime: Annotated[str, Meta(max_length=100)]
    host_version: int
    memory_mib: Annotated[int, Meta(ge=1)]


class Settings(Struct, frozen=True, kw_only=True):
    clock: Literal["lockstep", "realtime"] = "lockstep"
    turn_ms: int
    time_bank_ms: int
    increment_ms: Annotated[int, Meta(ge=0)] = 0
    """Under a time control, what a seat's bank gains after each of its turns."""
    startup_ms: int
    strikes: int
    tick_ms: Annotated[int, Meta(ge=0)]
    """The time between two observations: game time, and in a real-time match wall time too."""
    step_ms: Annotated[int, Meta(ge=0)] = 0
    """The game time of one step, or 0 if the game's steps have no length."""
    orders: Orders | None = None
    opening_ticks: Annotated[int, Meta(ge=0)] = 0
    """How many ticks came before these bots took over: a random opening, or a fork's past."""
    meter: Meter | None = None
    """Set if the bots are timed by the instructions that they run, and not by the wall clock."""
    times_humans: bool = False
    """Whether a time control holds for the seats that people play too."""
    illegal_move_loses: bool = False
    shows_banks: bool = False
    """Whether each seat is told every seat's time bank."""

    @property
    def has_time_control(self) -> bool:
        """Whether all of a turn's time comes from the bank, and running out of it loses."""
        return self.turn_ms == 0

    def asks_on(self, tick: int) -> bool:
        return self.tick_ms <= self.step_ms or tick * self.step_ms % self.tick_ms == 0


def refund_seconds(wait: CpuWait) -> float:
    """Return how much of a bot's wait for the CPU is refunded to it."""
    return 0.0 if wait.estimated else min(wait.seconds, MAX_REFUND_SECONDS)


def resolve_settings(spec: MatchSpec, cartridge: Cartridge) -> Settings:
    limits, tick_ms = cartridge.limits, _tick_ms(spec, cartridge)
    if spec.realtime and spec.metered:
        raise bad_spec("A metered match waits for every bot, so it cannot be in real time too.")
    if spec.HasField("increment_ms"):
        _check_time_control(spec)
        turn_ms, time_bank_ms = 0, limit(spec, "time_bank_ms", limits.time_bank_ms, 1, MAX_MS)
    elif spec.realtime:
        turn_ms, time_bank_ms = int(tick_ms * DEADLINE_SHARE), 0
    else:
        turn_ms = limit(spec, "turn_ms", limits.turn_ms, 1, MAX_MS)
        time_bank_ms = limit(spec, "time_bank_ms", limits.time_bank_ms, 0, MAX_MS)
    hides_nothing = cartridge.forward_model and cartridge.forward_model.perfect_information
    return Settings(
        clock="realtime" if spec.realtime else "lockstep",
        turn_ms=turn_ms,
        time_bank_ms=time_bank_ms,
        increment_ms=limit(spec, "increment_ms", 0, 0, MAX_MS),
        startup_ms=limit(spec, "startup_ms", STARTUP_MS, 1, MAX_MS),
        strikes=limit(spec, "strikes", limits.strikes, 0, MAX_TURNS),
        tick_ms=tick_ms,
        step_ms=limits.tick_ms,
        orders=_orders(spec, cartridge),
        times_humans=turn_ms == 0 and not spec.human_limits.untimed,
        illegal_move_loses=cartridge.illegal_move_loses,
        shows_banks=bool(hides_nothing and time_bank_ms),
    )


def limit(spec: MatchSpec, name: str, default: int, least: int, most: int) -> int:
    value: int = getattr(spec, name) if spec.HasField(name) else default  # type: ignore[arg-type]
    if not least <= value <= most:
        raise bad_spec(f"{name} is {value}. It must be from {least} to {most:,}.")
    return value


def bad_spec(message: str) -> LeitaiError:
    return LeitaiError("BAD_MATCH_SPEC", message)


def _check_time_control(spec: MatchSpec) -> None:
    if spec.realtime:
        raise bad_spec("Real time waits for nobody, so it has no time control. Leave one out.")
    if spec.turn_ms:
        raise bad_spec("Under a time control a turn has no time of its own. Leave turn_ms out.")


def _tick_ms(spec: MatchSpec, cartridge: Cartridge) -> int:
    step_ms = cartridge.limits.tick_ms
    if step_ms and spec.HasField("tick_ms") and (spec.tick_ms % step_ms or not spec.tick_ms):
        raise bad_spec(
            f"tick_ms is {spec.tick_ms}, and a step of {cartridge.game} takes {step_ms} ms. "
            f"Give a multiple of that, such as {2 * step_ms}."
        )
    if spec.realtime:
        default = step_ms or _REAL_TIME_TICK_MS
        return limit(spec, "tick_ms", default, _MIN_REAL_TIME_TICK_MS, MAX_MS)
    if spec.HasField("tick_ms") and not step_ms:
        raise bad_spec(
            f"A step of {cartridge.game} has no length, so tick_ms means something only in real "
            "time. Ask for that too, or leave it out."
        )
    return limit(spec, "tick_ms", step_ms, 0, MAX_MS)


def _orders(spec: MatchSpec, cartridge: Cartridge) -> Orders | None:
    orders = cartridge.orders
    if orders is None:
        if spec.HasField("apm") or spec.HasField("orders_per_tick"):
            raise bad_spec(f"{cartridge.game} has no orders to budget. Leave the budget out.")
        return None
    apm = orders.apm
    if spec.HasField("apm"):
        if not cartridge.limits.tick_ms:
            raise bad_spec(f"{cartridge.game} has no game time to count in. Leave apm out.")
        apm = limit(spec, "apm", 0, 1, apm or MAX_ORDERS)
    per_tick = limit(spec, "orders_per_tick", orders.per_tick, 1, orders.per_tick)
    return msgspec.structs.replace(orders, per_tick=per_tick, apm=apm)

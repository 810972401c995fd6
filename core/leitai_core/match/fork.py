"""Forks a match: takes a replay's first ticks as the past of a new match, which plays on."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

import msgspec
from msgspec import Raw
from msgspec.structs import replace

from leitai.v1.referee_pb2 import MatchSpec
from leitai_core.errors import LeitaiError
from leitai_core.game.canonical import canonical
from leitai_core.game.manifests import Cartridge
from leitai_core.game.match_settings import Settings, resolve_settings
from leitai_core.match.forfeits import too_few_remain
from leitai_core.match.replay import (
    MAX_FORKS,
    REPLAY_CHANGED,
    Fork,
    Player,
    Replay,
    ReplayFile,
    SeatRecord,
    Turn,
)

_PARAMETERS = re.compile(r"( \w+=[\w.+-]+)+\Z", re.ASCII)


@dataclass(frozen=True)
class Past:
    """What a match takes over from the replay that it forks. Empty for any other match."""

    forks: list[Fork] = field(default_factory=list)
    """The new replay's `forks`, of which this one is the last."""
    ticks: list[list[Turn | None]] = field(default_factory=list)
    forfeited: dict[int, SeatRecord] = field(default_factory=dict)
    """The seats that forfeited in those ticks. They stay out, and keep their records."""

    def turns(self, tick: int) -> list[Turn | None]:
        """Return a tick's turns as a referee writes them, however their file was formatted."""
        compact = msgspec.json.format(msgspec.json.encode(self.ticks[tick]), indent=-1)
        turns = msgspec.json.decode(compact, type=list[Turn | None])
        return [turn and replace(turn, action=Raw(canonical(turn.action))) for turn in turns]


def past_of(file: ReplayFile, tick: int, max_turns: int | None = None) -> Past:
    """Return the past of a fork at `tick`, or raise an error that says why there can be none."""
    source = file.replay
    if not (file.signature and file.is_signed()):
        raise LeitaiError(
            REPLAY_CHANGED,
            "The replay is not as its referee signed it, so no match can go on from it. "
            "`leitai verify` says what differs.",
        )
    if len(source.seat_options) != len(source.seats):
        raise LeitaiError(REPLAY_CHANGED, "The replay's seats and seat options do not match.")
    forfeited = {
        number: seat
        for number, seat in enumerate(source.seats)
        if seat.forfeit_tick is not None and seat.forfeit_tick < tick
    }
    _check_tick(source, tick, source.max_turns if max_turns is None else max_turns)
    kept = [each for each in source.forks if each.tick < tick]
    if len(kept) >= MAX_FORKS:
        raise _bad_fork(f"A match may have {MAX_FORKS} forks. Fork it at an earlier tick.")
    fork = Fork(
        tick=tick,
        match_id=source.match_id,
        key=file.signature.key,
        seats=[Player(seat.name, seat.bot_digest, seat.human) for seat in source.seats],
        settings=source.settings,
    )
    if later := source.forks[len(kept) :]:
        # The source's own bots took over only later, so they played none of these ticks.
        fork = replace(fork, seats=later[0].seats, settings=later[0].settings)
    return Past([*kept, fork], source.ticks[:tick], forfeited)


def fork_settings(spec: MatchSpec, source: Replay, cartridge: Cartridge) -> Settings:
    """Return a fork's settings. A time limit that `spec` does not set is the source's."""
    then = source.settings
    limits = replace(cartridge.limits, tick_ms=then.step_ms, strikes=then.strikes)
    asked = MatchSpec(startup_ms=then.startup_ms)
    if then.has_time_control:
        if not (spec.turn_ms or spec.realtime):
            asked.time_bank_ms, asked.increment_ms = then.time_bank_ms, then.increment_ms
    # In real time these two were not chosen, but followed from the length of a tick.
    elif then.clock == "lockstep":
        limits = replace(limits, turn_ms=then.turn_ms, time_bank_ms=then.time_bank_ms)
    if then.step_ms or (spec.realtime and then.clock == "realtime"):
        asked.tick_ms = then.tick_ms
    asked.MergeFrom(spec)
    settings = resolve_settings(asked, replace(cartridge, limits=limits, orders=then.orders))
    return replace(settings, illegal_move_loses=then.illegal_move_loses)


def check_conflicts(spec: MatchSpec, source: Replay) -> None:
    """Refuse a spec that changes anything that the earlier ticks depend on."""
    if spec.game != source.game:
        raise _bad_fork(f"The replay is of {source.game}, not {spec.game}. Name that game.")
    if spec.seats and len(spec.seats) != len(source.seats):
        raise _bad_fork(
            f"The replay has {len(source.seats)} seats, and not {len(spec.seats)}. "
            "Give a bot for each."
        )
    then, orders = source.settings, source.settings.orders
    kept: dict[str, int | None] = {"seed": source.seed}
    if then.step_ms:
        kept["tick_ms"] = then.tick_ms
    if orders:
        kept |= {"apm": orders.apm, "orders_per_tick": orders.per_tick}
    for name, value in kept.items():
        if spec.HasField(name) and getattr(spec, name) != value:  # type: ignore[arg-type]
            raise _conflict(name, "unlimited" if value is None else value)
    if spec.board_json and not _is_same(spec.board_json, source.map):
        raise _conflict("board", source.map_id)
    for number, (seat, options) in enumerate(zip(spec.seats, source.seat_options, strict=False)):
        recorded = msgspec.json.encode(options)
        if seat.options_json and not _is_same(seat.options_json, Raw(recorded)):
            raise _conflict(f"options for seat {number}", recorded.decode())


def stand_in_for(name: str, cartridge: Cartridge, scripts: Mapping[str, str] | None = None) -> str:
    """Return the built-in bot or the script of this name, or else the game's default bot.

    A replay may be anyone's, so no other name in it is ever taken as a bot to run. Plain values of
    parameters after the name are kept.
    """
    at_hand = {**(scripts or {}), **{each: each for each in cartridge.built_in_bots}}
    bot = name if name in at_hand else _PARAMETERS.sub("", name)
    return at_hand[bot] + name[len(bot) :] if bot in at_hand else cartridge.extras.default_bot


def _check_tick(source: Replay, tick: int, max_turns: int) -> None:
    played = len(source.ticks)
    earlier = [it if (it := seat.forfeit_tick) != played else None for seat in source.seats]
    # The last position can be played on if only a limit, or a bot that never began, stopped it.
    was_cut_short = played == source.max_turns or source.reason == "forfeit"
    can_go_on = was_cut_short and played < max_turns and not too_few_remain(earlier)
    if tick > (last := played if can_go_on else max(0, played - 1)):
        is_at_limit = tick == played == source.max_turns and not too_few_remain(earlier)
        raise _bad_fork(
            f"The match is over by tick {tick}. Choose a tick from 0 to {last}"
            f"{', or raise max_turns' if is_at_limit else ''}."
        )
    if tick >= max_turns:
        raise _bad_fork(
            f"max_turns counts from the start of the match, so it must be more than {tick}."
        )


def _is_same(text: str, recorded: Raw) -> bool:
    try:
        return canonical(text) == canonical(recorded)
    except ValueError:
        return False


def _conflict(what: str, recorded: object) -> LeitaiError:
    return _bad_fork(f"A fork keeps the replay's {what}: {recorded}. Give the same, or none.")


def _bad_fork(message: str) -> LeitaiError:
    return LeitaiError("BAD_FORK", message)

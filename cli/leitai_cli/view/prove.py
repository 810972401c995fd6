"""Proves that a bot played a seat of a metered match, by playing that seat with it again."""

import asyncio
import re
from collections.abc import Iterator
from dataclasses import dataclass

import msgspec

from leitai.v1.referee_pb2 import MeteredCall
from leitai.v1.seat_pb2 import End
from leitai_cli.metering import MeteredBuilder
from leitai_core.errors import LeitaiError
from leitai_core.game.canonical import canonical
from leitai_core.game.match_settings import Meter
from leitai_core.local.replay_engine import game_of
from leitai_core.local.replay_files import check_seat
from leitai_core.match.replay import Replay, SeatRecord, Turn, is_random_opening
from leitai_core.match.rerun import ticks_of
from leitai_core.match.stops import DEPEND_ON_THE_MACHINE, OUT_OF_TIME
from leitai_core.match.terms import Terms
from leitai_core.match.time_banks import TimeBanks
from leitai_core.match.verify import Fault
from leitai_core.match.wave import Invoke
from leitai_referee.metered_seat import MeteredSeat
from leitai_runner.bots.program import is_wasm
from leitai_runner.diagnosis.causes import cause_of
from leitai_runner.metered.bot import MeteredBot

_FLAG = re.compile(r"\s*([0-9]{1,9})\s*=(.+)", re.DOTALL)
_MAX_SHOWN = 200


@dataclass(frozen=True)
class Proof:
    seat: int
    bot: str
    ok: bool
    module: str | None
    """The `.wasm` file of a folder or an archive. Nothing says that its source built it."""
    from_tick: int
    """The bot played no tick before this one: they were a random opening, or before a fork."""
    turns: int
    """How many turns the seat answered, and so how much there was to compare."""
    same_digest: bool
    """Whether the bot's files are byte for byte those that the replay names."""
    faults: list[Fault]
    caveats: list[str]
    """How the set-up here differs from the recorded one. Any of these can change a time."""


def read_claims(replay: Replay, flags: list[str]) -> list[tuple[int, str]]:
    """Parse each `--bot SEAT=BOT`."""
    claims = []
    for flag in flags:
        if not (parts := _FLAG.fullmatch(flag)):
            raise LeitaiError("BAD_FLAGS", f"{flag!r} is not SEAT=BOT. Write it as in 0=bot.py.")
        check_seat(replay, seat := int(parts[1]))
        forfeit = replay.seats[seat].forfeit_tick
        if forfeit is not None and forfeit < replay.fork_tick:
            raise LeitaiError(
                "BAD_SEAT",
                f"Seat {seat} forfeited before the fork. Prove it on the replay that was forked.",
            )
        claims.append((seat, parts[2]))
    if claims and replay.settings.meter is None:
        raise LeitaiError(
            "NOT_METERED",
            "This match was on the wall clock, so its times cannot be repeated. Play with "
            "--metered, or compare only the actions with `leitai debug`.",
        )
    return claims


async def prove(replay: Replay, invoke: Invoke, seat: int, name: str) -> Proof:
    recorded, meter, game = replay.seats[seat], replay.settings.meter, game_of(replay)
    assert meter is not None
    # The bot may be a stranger's, so its build command is not run.
    builder = MeteredBuilder(game, meter.memory_mib, sandbox=True)
    found = builder.find(name, recorded.script)
    async with builder.build([found]) as ([program], host), host.bot(program) as bot:
        faults = await _play_again(replay, invoke, seat, bot)
        stopped = bot.exit.stop if bot.exit else None
        await bot.end(End(ranks=replay.ranks, scores=replay.scores, reason=replay.reason))
    here = msgspec.convert(host.meter, Meter, from_attributes=True)
    set_ups = {
        field: (getattr(meter, field), getattr(here, field)) for field in Meter.__struct_fields__
    }
    if recorded.interpreter_digest and bot.loaded.interpreter_digest:
        set_ups["Python interpreter"] = recorded.interpreter_digest, bot.loaded.interpreter_digest
        set_ups["game release"] = replay.release_digest, game.release.digest
    caveats = [
        f"its {what.replace('_', ' ')} was {then}, and here is {now}"
        for what, (then, now) in set_ups.items()
        if then != now
    ]
    same_digest = bot.loaded.digest == (recorded.bot_digest or "")
    if stop := next((it for it in (recorded.stop, stopped) if it in DEPEND_ON_THE_MACHINE), None):
        caveats.append(f"whether a bot is stopped with {stop} depends on the processor")
    turns = _turns_answered(replay, seat)
    if not (faults or turns or same_digest):
        faults.append(Fault("the seat answered no turn, and the bot's digest differs", 0, seat))
    module = None
    if program.speaks_json and program.own_arguments and not is_wasm(name):
        module = program.own_arguments[0].removeprefix("./")
    from_tick = replay.settings.opening_ticks
    return Proof(seat, name, not faults, module, from_tick, turns, same_digest, faults, caveats)


def _turns_answered(replay: Replay, seat: int) -> int:
    ticks = replay.ticks[replay.settings.opening_ticks : replay.seats[seat].forfeit_tick]
    return sum(1 for turns in ticks if (turn := turns[seat]) and turn.strike != "timeout")


async def _play_again(replay: Replay, invoke: Invoke, number: int, bot: MeteredBot) -> list[Fault]:
    """Return the first difference in what the bot did, and any earlier one in only its time."""
    calls: list[MeteredCall] = []
    terms, recorded = Terms.of(replay), replay.seats[number]
    settings, forks = replay.settings, replay.forks
    seat = MeteredSeat(terms.start_message(number), settings.orders, calls.append, replay.fork_tick)
    # The referee stops showing earlier views once other seats' forfeits have ended the match.
    was_shown_all = len(replay.ticks) > replay.fork_tick or recorded.forfeit

    async def answer(over: asyncio.Future[Turn] | asyncio.Future[None]) -> None:
        while not over.done():
            call = calls.pop()
            seat.report(await bot.call(call.message, call.allowed_us))

    await answer(seat.started_up)
    mistimed: list[Fault] = []
    tick, banks = -1, TimeBanks.of(replay)
    async for wave, views in ticks_of(replay, invoke):
        tick += 1
        banks_us = list(banks.left_us)
        banks.charge(tick, replay.ticks[tick])
        if is_random_opening(tick, forks, settings) or not (then := replay.ticks[tick][number]):
            continue
        game_ms, view = tick * settings.step_ms, views[number]
        seat.shown_banks_us = banks_us if settings.shows_banks else ()
        if not seat.turns:
            seat.bank_us = banks_us[number]
        if tick < replay.fork_tick:
            if was_shown_all:
                await answer(seat.show(tick, game_ms, view))
            seat.take_over(tick, game_ms, view, then)
            continue
        await answer(asked := seat.ask(tick, game_ms, view))
        now = asked.result()
        if (
            then.strike
            and now.action_digest
            and (code := await wave.fails_on({number: now.action}))
        ):
            seat.strike_fatal_action(tick, now, code)
        was_out = recorded.forfeit_tick is not None and recorded.forfeit_tick <= tick
        did, does = _describe(then, was_out), _describe(now, seat.forfeit is not None)
        if did != does:
            does += f" ({cause_of(bot.exit)})" if bot.exit else ""
            why = f"the seat {did[:_MAX_SHOWN]}, and this bot {does[:_MAX_SHOWN]}"
            return [Fault(why, tick, number), *mistimed]
        if then.time_us != now.time_us and not mistimed:
            mistimed = [Fault(_compare_times("the turn", then.time_us, now.time_us), tick, number)]
    return mistimed or list(_other_differences(recorded, seat.completed(recorded), number))


def _describe(turn: Turn, has_forfeited: bool) -> str:
    if turn.illegal_action is not msgspec.UNSET:
        return f"forfeited by playing {canonical(turn.illegal_action).decode()}"
    if has_forfeited:
        return "forfeited"
    return (
        f"got a {turn.strike} strike"
        if turn.strike
        else f"played {canonical(turn.action).decode()}"
    )


def _other_differences(then: SeatRecord, now: SeatRecord, seat: int) -> Iterator[Fault]:
    # The backstop may stop a bot on one machine that runs out of fuel on another.
    is_same_stop = then.stop == now.stop or {then.stop, now.stop} <= OUT_OF_TIME
    if then.forfeit != now.forfeit or not is_same_stop:
        causes = [each.stop or each.forfeit or "nothing" for each in (then, now)]
        message = f"the seat forfeited for {causes[0]}, and this bot for {causes[1]}"
        yield Fault(message, then.forfeit_tick or now.forfeit_tick or 0, seat)
    elif then.startup_us != now.startup_us:
        yield Fault(_compare_times("start-up", then.startup_us or 0, now.startup_us or 0), 0, seat)


def _compare_times(what: str, then_us: int, now_us: int) -> str:
    return f"{what} took the seat {then_us / 1000:,.3f} ms, and this bot {now_us / 1000:,.3f} ms"

"""Builds a check's scripts: the messages that a bot is sent in each run."""

from dataclasses import dataclass, replace

import msgspec
from msgspec import Raw, Struct

from leitai.v1 import seat_pb2 as pb
from leitai_core.digests import digest_of
from leitai_core.errors import LeitaiError
from leitai_core.game.canonical import MAX_EXACT_INTEGER
from leitai_core.game.release import REFERENCE, Release


class _View(Struct):
    tick: int
    view: Raw
    wave_state: str | None = None


class _Case(Struct):
    name: str
    board: str
    seat: int
    players: int
    views: list[_View]


class _Reference(Struct):
    cases: list[_Case]


@dataclass(frozen=True)
class Script:
    name: str
    start: pb.Start
    messages: list[pb.PlayResponse]
    end: pb.End
    states: dict[int, str | None]
    """By tick, the engine's state that gave the view."""


def scripts(release: Release, limits: pb.Start, *, odd: bool = True) -> list[Script]:
    """Return a script for each reference case, and with `odd`, for the protocol's edge cases."""
    try:
        cases = msgspec.json.decode(release.files[REFERENCE], type=_Reference).cases
        plain = [_plain(case, release, limits) for case in cases]
        first = plain[0]
    except (LookupError, ValueError):
        raise LeitaiError(
            "NO_REFERENCE",
            f"{release.cartridge.game} has no usable {REFERENCE}. Try the bot with `leitai play`.",
        ) from None
    if not odd:
        return plain
    unknown, last = pb.PlayResponse(), pb.PlayResponse()
    last.CopyFrom(first.messages[-1])
    last.observation.tick += 1
    last.observation.deadline_ms = last.observation.bank_ms = 0
    if release.cartridge.orders:
        last.observation.refused.counts["NOT_YOURS"] = 1
        last.observation.refused.first.add(reason="NOT_YOURS", order_json="null")
    opening = first.messages[0]
    return [
        *plain,
        replace(first, name="a message of a later version", messages=[unknown, opening]),
        replace(first, name="a turn that is already over", messages=[opening, last]),
        replace(first, name="a void match", messages=[], end=pb.End(reason="void")),
    ]


def _plain(case: _Case, release: Release, limits: pb.Start) -> Script:
    cartridge = release.cartridge
    board = {each.id: each for each in cartridge.maps}[case.board]
    start = pb.Start(
        protocol=1,
        game=cartridge.game,
        engine_digest=release.engine_digest,
        seat=case.seat,
        players=case.players,
        max_turns=cartridge.limits.max_turns,
        strikes=cartridge.limits.strikes,
        # The largest seed, since a bot may read it into too small a type.
        bot_seed=MAX_EXACT_INTEGER,
        seed_commitment=digest_of(b""),
        tick_ms=cartridge.limits.tick_ms,
        orders_per_tick=cartridge.orders.per_tick if cartridge.orders else None,
        apm=cartridge.orders.apm if cartridge.orders else None,
        rows=board.rows,
        cols=board.cols,
    )
    start.MergeFrom(limits)
    observations = [
        pb.Observation(
            tick=view.tick,
            game_ms=view.tick * start.tick_ms,
            deadline_ms=start.turn_ms,
            bank_ms=start.time_bank_ms,
            view_json=msgspec.json.format(view.view, indent=-1).decode(),
        )
        for view in case.views
    ]
    end = pb.End(ranks=[1] * case.players, scores=[0] * case.players, reason="turn_limit")
    messages = [pb.PlayResponse(observation=each) for each in observations]
    return Script(case.name, start, messages, end, {it.tick: it.wave_state for it in case.views})

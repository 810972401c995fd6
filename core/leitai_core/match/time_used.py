"""Sums up, from a replay, how much of its time each seat used."""

import msgspec
from msgspec import Struct

from leitai_core.game.match_settings import Settings


class TimeUsed(Struct):
    mean_us: int
    max_us: int
    share: float
    """Of all the time that its turns and its bank gave it."""


class _Turn(Struct, gc=False):
    time_us: int


class _Seat(Struct):
    forfeit_tick: int | None


class _Replay(Struct):
    settings: Settings
    seats: list[_Seat]
    ticks: list[list[_Turn | None]]


def time_used(replay_json: bytes) -> list[TimeUsed]:
    replay = msgspec.json.decode(replay_json, type=_Replay)
    settings, used = replay.settings, []
    for number, seat in enumerate(replay.seats):
        stop = None if seat.forfeit_tick is None else seat.forfeit_tick + 1
        ticks = replay.ticks[settings.opening_ticks : stop]
        times = [turn.time_us for turns in ticks if (turn := turns[number])] or [0]
        given_us = (len(times) * settings.turn_ms + settings.time_bank_ms) * 1000
        used.append(TimeUsed(sum(times) // len(times), max(times), round(sum(times) / given_us, 6)))
    return used

"""Tells a game that has been played before from a new one."""

import hashlib
from collections.abc import Sequence

import msgspec
from msgspec import Raw, Struct


class _Turn(Struct, gc=False):
    view_digest: str
    action_digest: str | None = None


class _Seat(Struct):
    forfeit: str | None


class _Course(Struct):
    seed: int
    ranks: list[int]
    seats: list[_Seat]
    ticks: list[list[_Turn | None]]
    map: dict[str, Raw]


def game_digest(replay: bytes, bots: Sequence[int]) -> str:
    """Equal for games on one board in which each bot saw, did and ranked the same, in any seat.

    `bots` says who had each seat. A forfeit is never a repeat of one with another seed: a bot
    that fails before it has seen anything would otherwise lose only once.
    """
    course = msgspec.json.decode(replay, type=_Course)
    sides = [
        msgspec.json.encode([bot, rank, [turns[seat] for turns in course.ticks]])
        for seat, (bot, rank) in enumerate(zip(bots, course.ranks, strict=True))
    ]
    board = {key: value for key, value in course.map.items() if key != "id"}
    seed = course.seed if any(seat.forfeit for seat in course.seats) else None
    return hashlib.sha256(
        b"".join([msgspec.json.encode([board, seed]), *sorted(sides)])
    ).hexdigest()

"""Computes a digest of a game's moves, to detect games that repeat an earlier one."""

import hashlib
from collections.abc import Sequence

import msgspec
from msgspec import Raw, Struct


class _Turn(Struct, gc=False):
    view_digest: str
    action_digest: str | None = None


class _Seat(Struct):
    forfeit: str | None


class _Game(Struct):
    seed: int
    ranks: list[int]
    seats: list[_Seat]
    ticks: list[list[_Turn | None]]
    map: dict[str, Raw]


def game_digest(replay: bytes, bots: Sequence[int], *, has_chance: bool = False) -> str:
    """Return a digest that is equal for games on one board with the same views, actions and ranks.

    `bots` says who had each seat. A forfeit is never a repeat of one with another seed: a bot
    that fails before it has seen anything would otherwise lose only once. Nor is a game of
    chance: a deal that comes up twice is twice the evidence, and a small deck has few deals.
    """
    game = msgspec.json.decode(replay, type=_Game)
    sides = [
        msgspec.json.encode([bot, rank, [turns[seat] for turns in game.ticks]])
        for seat, (bot, rank) in enumerate(zip(bots, game.ranks, strict=True))
    ]
    board = {key: value for key, value in game.map.items() if key != "id"}
    seed = game.seed if has_chance or any(seat.forfeit for seat in game.seats) else None
    return hashlib.sha256(
        b"".join([msgspec.json.encode([board, seed]), *sorted(sides)])
    ).hexdigest()

"""The players and the choice of views behind the reference observations.

These players are apart from the built-in bots so that improving a bot changes no observation.
"""

import hashlib
from typing import Any

View = dict[str, Any]

_CASTLING = {"e1g1": "K", "e1c1": "Q", "e8g8": "k", "e8c8": "q"}
_CASTLERS = ("a1", "e1", "h1", "a8", "e8", "h8")
_SALT = 3
"""Chosen so that the game has every kind of view that is kept."""


def wander(view: View, tick: int) -> str:
    """Play a move that looks random, but leave the king and the rooks at home for a while."""
    moves = [it for it in view["legal"] if tick > 60 or it[:2] not in _CASTLERS] or view["legal"]
    return str(
        min(moves, key=lambda move: hashlib.sha256(f"{move} {tick + _SALT}".encode()).digest())
    )


def most_moves(view: View) -> int:
    return len(view["legal"])


def in_check(view: View) -> int:
    """Prefer the check with the fewest ways out."""
    return view["check"] and 1000 - len(view["legal"])


def can_promote(view: View) -> bool:
    return any(len(move) == 5 for move in view["legal"])


def can_castle(view: View) -> bool:
    rights = view["fen"].split()[2]
    return any(right in rights and move in view["legal"] for move, right in _CASTLING.items())


def can_capture_en_passant(view: View) -> bool:
    return bool(view["fen"].split()[3] != "-")


def longest(view: View) -> int:
    return len(view["moves"])

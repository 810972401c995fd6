"""Rules on an action in a game whose views list the legal moves, under `legal`."""

from typing import NamedTuple

import msgspec
from msgspec import Raw, Struct

from leitai_core.game.canonical import canonical
from leitai_core.match.forfeits import ILLEGAL_MOVE, NO_MOVE

_MAX_SHOWN_ACTION = 200
_MAX_SHOWN_MOVES = 1000

Json = str | bytes | Raw


class MoveFault(NamedTuple):
    cause: str
    """`ILLEGAL_MOVE` or `NO_MOVE`."""
    detail: str
    """What was sent and what was legal, as a clause for messages."""


class _View(Struct, gc=False):
    legal: list[Raw]


_read_view = msgspec.json.Decoder(_View).decode


def legal_moves(view_json: Json) -> list[Raw] | None:
    """Return the JSON of each move that a view lists, or None if it has no such list."""
    try:
        return _read_view(view_json).legal
    except msgspec.ValidationError:
        return None


def move_fault(action_json: Json, view_json: Json) -> MoveFault | None:
    """Return why an action, which is valid JSON or empty, is not one of the view's legal moves.

    Moves are compared in canonical JSON, so `1.0` is `1`, and neither `true` nor `"1"` is.
    To do nothing is legal only if the list is empty or holds `null`.
    """
    if (listed := legal_moves(view_json)) is None:
        return None
    action = canonical(action_json or "null")
    # Games usually write canonical JSON already, which saves parsing each move.
    if Raw(action) in listed or action in (moves := [canonical(each) for each in listed]):
        return None
    legal = f"the legal moves were {_cut(b', '.join(moves), _MAX_SHOWN_MOVES)}"
    if action == b"null":
        return MoveFault(NO_MOVE, f"it made no move, and {legal}") if moves else None
    played = f"it played {_cut(action, _MAX_SHOWN_ACTION)}"
    return MoveFault(ILLEGAL_MOVE, f"{played}, and {legal if moves else 'no move was legal'}")


def _cut(json: bytes, most: int) -> str:
    text = json.decode()
    return text if len(text) <= most else f"{text[:most]}..."

"""Removes what a few of OpenSpiel's observations show of things that the seat may not know."""

import re
from collections.abc import Callable
from typing import Any

from openspiel_adapter.names import GameName

_View = dict[str, Any]
_KRIEGSPIEL_COUNTERS = (0, 1, 2, 5)
"""The places in its tensor of the number of repetitions, and of the half-move clock."""
_SECRET_RETRIES = {"dark_hex_ir", "phantom_go", "phantom_ttt", "phantom_ttt_ir"}
"""Games in which a seat moves again if it finds a cell taken, and its rival is not told."""


def ticks_a_turn(name: GameName, game: Any) -> int:
    """Return how many ticks a seat's turn is padded to, so that no tick's number counts retries."""
    has_retries = any(part.short in _SECRET_RETRIES for part in name.parts())
    return int(game.num_distinct_actions()) if has_retries else 1


def remove_leaks(name: GameName, view: _View) -> _View:
    for part in name.parts():
        if remove := _REMOVERS.get(part.short):
            remove(view)
    return view


def _go_fish(view: _View) -> None:
    """Its list of events has the rank of each card that a rival drew."""
    _replace(view, r"(?m)^(\d+) asked -\d+ for \d+ recieved \d+", r"\1 drew a card")


def _kriegspiel(view: _View) -> None:
    """Its counters tell whether the rival's unseen move was a pawn's, or repeated a position."""
    for place in _KRIEGSPIEL_COUNTERS:
        view["tensor"][place] = 0


def _python_hangman(view: _View) -> None:
    """Its information state is the whole history, which begins with the number of the word."""
    view["information_state"] = None


def _repeated_leduc_poker(view: _View) -> None:
    """Between hands it shows the whole state, with the card of a seat that folded."""
    _replace(view, r"(?m)^Cards \(.*\n", "")


def _replace(view: _View, pattern: str, replacement: str) -> None:
    for key in ("text", "information_state"):
        view[key] = view[key] and re.sub(pattern, replacement, view[key])


_REMOVERS: dict[str, Callable[[_View], None]] = {
    "go_fish": _go_fish,
    "kriegspiel": _kriegspiel,
    "python_hangman": _python_hangman,
    "repeated_leduc_poker": _repeated_leduc_poker,
}

"""Turns what a UCI engine printed during a search into a note and arrows for the viewer."""

import re
from collections.abc import Reversible

from leitai import Game
from uci_engine import text_of

_MOVE = re.compile(r"([a-h][1-8])([a-h][1-8])[nbrq]?")
_SCORE = re.compile(r" score (cp|mate) ([+-]?\d{1,9})\b")
_DEPTH = re.compile(r" depth (\d{1,9})\b")
_NODES = re.compile(r" nodes (\d{1,20})\b")
_MOST_MOVES_SHOWN = 20
_COLORS = "#2e9e4f", "#d9822b"
"""Of the engine's move, and of the reply that it expects."""


def annotate(g: Game, move: str, lines: Reversible[bytes], seconds: float) -> None:
    """Note the score, which is for the side to move, the depth and the principal variation."""
    info = _last_info(move, lines)
    facts = []
    if score := _SCORE.search(info):
        value = int(score[2])
        facts.append(f"score {value / 100:+.2f}" if score[1] == "cp" else f"mate {value:+}")
    if depth := _DEPTH.search(info):
        facts.append(f"depth {depth[1]}")
    if nodes := _NODES.search(info):
        facts.append(f"{int(nodes[1]):,} nodes")
    g.note(", ".join([*facts, f"{seconds * 1000:.1f} ms"]))
    moves = [found for word in _variation(info) if (found := _MOVE.fullmatch(word))]
    if moves:
        g.note("pv", *(found[0] for found in moves))
    for found, color in zip(moves, _COLORS, strict=False):
        g.mark(_place(found[1]), to=_place(found[2]), color=color)


def _last_info(move: str, lines: Reversible[bytes]) -> str:
    """Return the last score of the move that was played. With MultiPV, later ones are of others."""
    for line in reversed(lines):
        info = " ".join(text_of(line).split())
        if " score " in info and _variation(info)[:1] in ([move], []):
            return info
    return ""


def _variation(info: str) -> list[str]:
    return info.partition(" pv ")[2].split()[:_MOST_MOVES_SHOWN]


def _place(square: str) -> tuple[int, int]:
    return 8 - int(square[1]), ord(square[0]) - ord("a")

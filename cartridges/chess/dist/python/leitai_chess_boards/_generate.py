"""The board generator, which takes a line from the books that `make_book.py` wrote."""

import functools
from collections.abc import Mapping
from pathlib import Path

from ._board import Board, board

_STRIDE = 7919
"""A prime, so that seeds in a row visit every line once, and lines that are not alike."""


def generate(
    seed: int, players: int, rows: int | None, cols: int | None, options: Mapping[str, str]
) -> Board:
    if players != 2 or {rows, cols} - {None, 8}:
        raise ValueError("Chess has 2 players, 8 rows and 8 columns. Leave those numbers out.")
    if unknown := options.keys() - {"chess960"}:
        raise ValueError(f"There is no option {min(unknown)!r}. The only one is chess960=true.")
    chess960 = options.get("chess960", "false").lower()
    if chess960 not in ("true", "false"):
        raise ValueError(f"Give chess960 as true or false, not {chess960!r}.")
    lines = _book("chess960" if chess960 == "true" else "standard")
    index = seed * _STRIDE % len(lines)
    if chess960 == "false":
        return board(f"opening-{index + 1}", None, lines[index].split(), chess960=False)
    first_rank, *moves = lines[index].split()
    fen = f"{first_rank.lower()}/pppppppp/8/8/8/8/PPPPPPPP/{first_rank} w KQkq - 0 1"
    return board(f"chess960-{first_rank.lower()}", fen, moves, chess960=True)


@functools.cache
def _book(name: str) -> list[str]:
    return Path(__file__).with_name(f"{name}.txt").read_text().splitlines()

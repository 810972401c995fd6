"""Builds a board's JSON. The engine, not this package, judges the position and the moves."""

import re
from typing import Any

Board = dict[str, Any]

_MAX_NAME = 100


def board(name: str, fen: str | None, moves: list[str], *, chess960: bool) -> Board:
    optional = {"fen": fen, "moves": moves, "chess960": chess960}
    return {"id": name, "players": 2} | {key: it for key, it in optional.items() if it}


def numbered(boards: list[Board], name: str) -> list[Board]:
    """Name a file's boards after it: NAME if there is one, or else NAME-1, NAME-2 and so on."""
    name = name[:_MAX_NAME]
    if len(boards) == 1:
        return [boards[0] | {"id": name}]
    return [each | {"id": f"{name}-{number}"} for number, each in enumerate(boards, 1)]


def implies_chess960(fen: str) -> bool:
    """Whether the castling rights make sense in Chess960, and are not those of standard chess."""
    placement, _, rights, *_ = [*fen.split(), "", "", ""]
    if re.search("[A-Ha-h]", rights):
        return True
    ranks = re.sub("[1-8]", lambda gap: "." * int(gap[0]), placement).split("/")
    # Each right with its side's first rank, in which only that side's pieces are capitals.
    held = [(it, ranks[-1] if it.isupper() else ranks[0].swapcase()) for it in rights if it != "-"]
    corners = [rank[7:] if it in "Kk" else rank[:1] for it, rank in held]
    king_files = {rank.find("K") for _, rank in held}
    # Both kings start on one file, in Chess960 too.
    return len(king_files) == 1 and (king_files != {4} or set(corners) != {"R"})

"""Imports a file that has a position on each line, as EPD or as FEN."""

import re

from ._board import Board, board, implies_chess960, numbered

_POSITION = re.compile(
    r"""
    (?P<position> [^\s/]+ (?:/[^\s/]+)+ \s+ [^\s;]+ \s+ [^\s;]+ \s+ [^\s;]+ )
    (?: \s+ (?P<hmvc>-?[0-9]+) (?: \s+ (?P<fmvn>-?[0-9]+) )? (?![^\s;]) )?
    (?P<operations> .* )
    """,
    re.VERBOSE,
)
_QUOTED = re.compile(r'"[^"]*"')
_COUNTER = re.compile(r"(?:^|;)\s*(hmvc|fmvn)\s+([^\s;]+)")
_COMMENTS = ("#", ";", "%", "//")


def import_epd(text: str, name: str) -> list[Board]:
    boards = []
    for number, line in enumerate(map(str.strip, re.split(r"\r\n?|\n", text)), 1):
        if not line or line.startswith(_COMMENTS):
            continue
        if not (found := _POSITION.fullmatch(line)):
            raise ValueError(
                f"line {number}, {line[:40]!r}, is not a position. It needs the pieces, the side "
                "to move, the castling rights and the en passant square. Begin a comment with #"
            )
        counters = {"hmvc": found["hmvc"] or "0", "fmvn": found["fmvn"] or "1"}
        counters.update(_COUNTER.findall(_QUOTED.sub("", found["operations"])))
        # A word processor turns a lone hyphen into a dash.
        fen = " ".join([*found["position"].replace("\u2013", "-").split(), *counters.values()])
        boards.append(board(name, fen, [], chess960=implies_chess960(fen)))
    return numbered(boards, name)

"""Imports the main line of each game in a PGN file."""

import re
from dataclasses import dataclass, field

from ._board import Board, board, implies_chess960, numbered

_TOKEN = re.compile(
    r"""
      (?P<comment> \{[^}]*\} | ;.* | ^[%\#].* )
    | \[ \s* (?P<tag>\w+) \s* "(?P<value>.*?)" \s* \]
    | (?P<open> \( ) | (?P<close> \) )
    | (?P<result> 1-0 | 0-1 | 1/2-1/2 | ½-½ | \* )
    | (?P<castling> [O0o]-[O0o](?:-[O0o])? )
    | (?P<first> 1 \s* \. (?! \s* [.…] ) )
    | (?P<number> [0-9]+ (?![0-9a-z]) | [.…]+ )
    | (?P<move> [KQRBNP]? [a-h]? [1-8]? [-x:]? [a-h][1-8] (?: =?[QRBN] | =[qrbn] | [qrbn]\b )? )
    | (?P<null> -- | Z0 )
    | (?P<annotation> \$[0-9]+ | e\.p\. | N\b | [-+\#!?=/~±∓⩲⩱∞] | \ufeff | \x1a )
    | (?P<unknown> \S+ )
    """,
    re.VERBOSE | re.MULTILINE,
)
_PLAIN = str.maketrans("♔♕♖♗♘♚♛♜♝♞×\u2013\u201c\u201d", 'KQRBNKQRBNx-""')
_STANDARD = ("standard", "chess", "normal")
_UNSTATED = ("", "?", "fromposition")
_CHESS960 = ("chess960", "960", "frc", "fischerandom", "fischerrandom", "freestyle", "wild/fr")


@dataclass
class _Game:
    tags: dict[str, str] = field(default_factory=dict)
    moves: list[str] = field(default_factory=list)


def import_pgn(text: str, name: str) -> list[Board]:
    games = _read_games(re.sub(r"\r\n?", "\n", text).translate(_PLAIN))
    return numbered([_board(game, number) for number, game in enumerate(games, 1)], name)


def _read_games(text: str) -> list[_Game]:
    games = [_Game()]
    variations: list[re.Match[str]] = []
    for token in _TOKEN.finditer(text):
        kind, game = token.lastgroup, games[-1]
        if kind == "open":
            variations.append(token)
        elif kind == "close" and variations:
            variations.pop()
        elif variations:
            if kind == "value":
                break
        elif kind == "value":
            if game.moves or token["tag"].lower() in game.tags:
                games.append(_Game())
            games[-1].tags[token["tag"].lower()] = token["value"].strip()
        # A list of openings often has no results: then only the next "1." ends a line.
        elif kind == "result" or (kind == "first" and game.moves):
            games.append(_Game())
        elif kind == "castling":
            game.moves.append(token[0].upper().replace("0", "O"))
        elif kind == "move":
            move = re.sub("^P|[-:]", "", token[0])
            game.moves.append(re.sub("=.", lambda promotion: promotion[0].upper(), move))
        elif kind in ("close", "null", "unknown"):
            raise _error(token, "is not a move or a tag. Correct it, or put it between { and }")
    if variations:
        raise _error(variations[0], "begins a variation that never ends. Close it with )")
    return [game for game in games if game.tags or game.moves]


def _board(game: _Game, number: int) -> Board:
    fen, stated = game.tags.get("fen"), game.tags.get("variant", "")
    variant = re.sub(r"[\s_-]", "", stated).lower()
    if variant not in (*_STANDARD, *_UNSTATED, *_CHESS960):
        raise ValueError(f"game {number} is of the variant {stated[:40]!r}. Take it out")
    is_implied = variant in _UNSTATED and implies_chess960(fen or "")
    return board("", fen, game.moves, chess960=variant in _CHESS960 or is_implied)


def _error(token: re.Match[str], fault: str) -> ValueError:
    line = token.string.count("\n", 0, token.start()) + 1
    return ValueError(f"on line {line}, {token[0][:40]!r} {fault}")

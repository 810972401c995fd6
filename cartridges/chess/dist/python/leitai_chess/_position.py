"""`Position`: what a view, real or simulated, says about the board."""

from functools import cached_property
from typing import Any

VALUES = {"p": 100, "n": 300, "b": 320, "r": 500, "q": 900, "k": 0}
"""What each kind of piece is commonly worth, in centipawns."""

_SQUARES = [file + rank for rank in "87654321" for file in "abcdefgh"]
_EXPAND = str.maketrans({"/": None} | {str(gap): "." * gap for gap in range(1, 9)})


class Position:
    """Reads a view. A square is a name such as `e4`, and a piece is its letter in a FEN.

    White's letters are capitals. A move is in UCI's notation, such as `e2e4` or `e7e8q`.
    """

    def __init__(self, view: Any) -> None:
        self.fen: str = view["fen"]
        self.legal: list[str] = view["legal"]
        self.in_check: bool = view["check"]
        self.white_to_move = " w " in self.fen

    @cached_property
    def pieces(self) -> dict[str, str]:
        """The piece on each occupied square, from a8 to h1."""
        letters = self.fen.partition(" ")[0].translate(_EXPAND)
        return {square: it for square, it in zip(_SQUARES, letters, strict=True) if it != "."}

    @property
    def material(self) -> int:
        """How far ahead the side to move is, by `VALUES`."""
        letters = self.fen.partition(" ")[0]
        lead = sum(it * (letters.count(p.upper()) - letters.count(p)) for p, it in VALUES.items())
        return lead if self.white_to_move else -lead

    def captured(self, move: str) -> str | None:
        """Return the piece that a legal move captures, en passant too, or None."""
        mover, target = self.pieces[move[:2]], self.pieces.get(move[2:4])
        if target is None:
            return mover.swapcase() if mover in "Pp" and move[0] != move[2] else None
        # In Chess960, a king castles by moving onto its own rook.
        return None if target.isupper() == mover.isupper() else target

    def gain(self, move: str) -> int:
        """Return the material that a legal move wins at once, by capture and by promotion."""
        captured = self.captured(move)
        promotion = VALUES[move[4]] - VALUES["p"] if move[4:] else 0
        return promotion + (VALUES[captured.lower()] if captured else 0)

"""Encodes chess views and moves as arrays, for machine learning. See the rules page."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, Final

import msgspec
import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._picture import draw

if TYPE_CHECKING:
    from gymnasium.spaces import Box

__all__ = ["CHOICES", "PLANES", "Encoding", "choice_of"]

_PIECES = "pnbrqk"
_NAMES = ("pawns", "knights", "bishops", "rooks", "queens", "king")
PLANES: Final = (
    *(f"{owner}_{name}" for owner in ("my", "their") for name in _NAMES),
    *("castling_rooks", "en_passant", "black", "halfmoves", "repetitions"),
)
_CASTLING, _EN_PASSANT, _BLACK, _HALFMOVES, _REPETITIONS = range(12, len(PLANES))

_DIRECTIONS = [(-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1)]
_JUMPS = [(-2, 1), (-1, 2), (1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1)]
_KINDS = [
    *((down * far, right * far, "") for down, right in _DIRECTIONS for far in range(1, 8)),
    *((down, right, "") for down, right in _JUMPS),
    *((-1, right, piece) for right in (-1, 0, 1) for piece in "nbr"),
]
"""AlphaZero's 73 kinds of move: rows down, columns right, and any underpromotion."""
_KIND_NUMBERS = {kind: number for number, kind in enumerate(_KINDS)}
CHOICES: Final = len(_KINDS) * 64


class _View(msgspec.Struct, gc=False):
    fen: str
    legal: list[str]


class Encoding:
    """The board is shown from the mover's side: for Black, the ranks are reversed."""

    def __init__(self, *, players: int = 2, rows: object = None, cols: object = None) -> None:
        pass

    def spaces(self) -> "dict[str, Box]":
        # A bot has no need of Gymnasium, and may not have it.
        from gymnasium.spaces import Box

        high = np.ones((len(PLANES), 8, 8), np.int8)
        high[_HALFMOVES], high[_REPETITIONS] = 100, 2
        return {
            "observation": Box(0, high, dtype=np.int8),
            "action_mask": Box(0, 1, (CHOICES,), np.int8),
        }

    def encode(
        self, views: Sequence[Any], memories: Sequence[dict[Any, Any]]
    ) -> tuple[dict[str, NDArray[Any]], Callable[[ArrayLike], list[Any]]]:
        """Each view is JSON text, or is parsed already. A memory counts the positions seen."""
        planes = np.zeros((len(views), len(PLANES), 8, 8), np.int8)
        masks = np.zeros((len(views), CHOICES), np.int8)
        tables: list[dict[int, str]] = []
        for given, memory, of_view, mask in zip(views, memories, planes, masks, strict=True):
            is_parsed = isinstance(given, dict)
            view = msgspec.convert(given, _View) if is_parsed else _read_text(given)
            is_black = _fill(view.fen, of_view)
            # By move number, so that a view which is encoded twice is no repetition.
            position, _, number = view.fen.rsplit(" ", 2)
            memory.setdefault(position, set()).add(number)
            of_view[_REPETITIONS] = min(2, len(memory[position]) - 1)
            tables.append({choice_of(move, is_black): move for move in view.legal})
            mask[list(tables[-1])] = 1

        def decode(choices: ArrayLike) -> list[Any]:
            pairs = zip(tables, np.asarray(choices).tolist(), strict=True)
            return [table.get(choice, f"choice {choice}") for table, choice in pairs]

        return {"observation": planes, "action_mask": masks}, decode

    def picture(self, arrays: dict[str, NDArray[Any]], *, seat: int = 0) -> NDArray[np.uint8]:
        """Draw `seat`'s position from White's side. `arrays` are stacked by seat."""
        planes = arrays["observation"][seat]
        pieces = planes[:_CASTLING]
        return draw(np.roll(pieces, 6, axis=0)[:, ::-1] if planes[_BLACK].any() else pieces)


def choice_of(move: str, is_black: bool) -> int:
    """Return the number of a move in UCI's notation: 64 times its kind, plus its first square."""
    (row, col), (to_row, to_col) = _cell(move[:2], is_black), _cell(move[2:4], is_black)
    kind = _KIND_NUMBERS[to_row - row, to_col - col, move[4:].removesuffix("q")]
    return kind * 64 + row * 8 + col


_read_text = msgspec.json.Decoder(_View).decode


def _cell(square: str, is_black: bool) -> tuple[int, int]:
    rank = int(square[1])
    return rank - 1 if is_black else 8 - rank, ord(square[0]) - ord("a")


def _fill(fen: str, planes: NDArray[np.int8]) -> bool:
    """Fill in the planes that a FEN gives, and return whether Black is to move."""
    placement, mover, castling, passed, halfmoves, _ = fen.split()
    is_black = mover == "b"
    ranks = [
        "".join(" " * int(it) if it.isdigit() else it for it in each)
        for each in placement.split("/")
    ]
    # Rank 8 is row 0 here, whoever moves.
    upright = planes[:, ::-1] if is_black else planes
    for row, rank in enumerate(ranks):
        for col, piece in enumerate(rank):
            if piece != " ":
                is_theirs = piece.islower() != is_black
                upright[6 * is_theirs + _PIECES.index(piece.lower()), row, col] = 1
    for right in castling.strip("-"):
        row = 0 if right.islower() else 7
        upright[_CASTLING, row, _rook_file(right.lower(), ranks[row], "r" if row == 0 else "R")] = 1
    if passed != "-":
        planes[_EN_PASSANT][_cell(passed, is_black)] = 1
    planes[_BLACK], planes[_HALFMOVES] = is_black, min(100, int(halfmoves))
    return is_black


def _rook_file(right: str, rank: str, rook: str) -> int:
    """A castling right names its rook's file, or with `k` or `q` the outermost rook on a side."""
    if right in "kq":
        return rank.rindex(rook) if right == "k" else rank.index(rook)
    return ord(right) - ord("a")

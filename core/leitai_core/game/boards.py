"""Parses boards and books, and checks a board's size. Only the game reads more than its header."""

import json
from collections.abc import Iterable
from dataclasses import dataclass

import msgspec

from leitai_core.errors import LeitaiError
from leitai_core.game.canonical import canonical
from leitai_core.game.manifests import BoardHeader, BoardLimits

MAX_BOARD_BYTES = 16 << 20
MAX_BOOK_BYTES = 64 << 20
MAX_BOOK_BOARDS = 500_000


@dataclass(frozen=True)
class Board:
    header: BoardHeader
    json: bytes
    scenario: bool
    """Whether the file says `"scenario": true`. The engine then takes it even if it is unfair."""


class _Kind(msgspec.Struct):
    scenario: bool = False


def parse_board(text: str, source: str) -> Board:
    try:
        # The standard parser goes first, because it names the line of a mistake.
        json.loads(text)
        data = canonical(text)
        header = msgspec.json.decode(data, type=BoardHeader)
        return Board(header, data, msgspec.json.decode(data, type=_Kind).scenario)
    except msgspec.ValidationError as error:
        why = f"it is not a board ({error})"
    except (ValueError, RecursionError) as error:
        why = f"it is not JSON ({error})"
    raise LeitaiError(
        "BAD_BOARD",
        f"Cannot use {source}: {why}. `leitai boards GAME --export DIR` gives examples.",
    )


def parse_boards(text: str, source: str) -> list[Board]:
    """Parse one board, or a book: many boards, as JSON Lines."""
    lines = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    if len(lines) < 2 or not _is_json_object(lines[0][1]):
        return [parse_board(text, source)]
    return [parse_board(line, f"line {number} of {source}") for number, line in lines]


def book_of(boards: Iterable[Board]) -> bytes:
    """Return what `parse_boards` reads."""
    return b"".join(board.json + b"\n" for board in boards)


def _is_json_object(text: str) -> bool:
    try:
        return isinstance(json.loads(text), dict)
    except (ValueError, RecursionError):
        return False


def scenario_notice(board: Board) -> str:
    return f"{board.header.id} is a scenario, which plays at home but on no ladder"


def beyond_limits(board: BoardHeader, limits: BoardLimits) -> list[str]:
    """List the reasons why a season would refuse the board. Local play only warns of them."""
    measures = [
        ("seats", board.players, limits.players),
        ("rows", board.rows, limits.sides),
        ("columns", board.cols, limits.sides),
    ]
    if board.rows and board.cols and limits.cells_max:
        measures.append(("cells", board.rows * board.cols, (1, limits.cells_max)))
    return [
        f"{board.id} has {count:,} {what}; a season takes {bounds[0]:,} to {bounds[1]:,}"
        for what, count, bounds in measures
        if count is not None and bounds and not bounds[0] <= count <= bounds[1]
    ]

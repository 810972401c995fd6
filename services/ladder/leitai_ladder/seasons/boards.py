"""Validates a season's boards, adds them, and changes their state."""

import sqlalchemy as sa

from leitai.v1 import seasons_pb2 as pb
from leitai_core.errors import LeitaiError
from leitai_core.game.boards import (
    MAX_BOARD_BYTES,
    Board,
    beyond_limits,
    parse_board,
    parse_boards,
    scenario_notice,
)
from leitai_core.game.manifests import Limits
from leitai_core.text import decode_text
from leitai_ladder import text
from leitai_ladder.context import Caller, Ladder, count, fetch, insert, update
from leitai_ladder.seasons import details
from leitai_ladder.seasons.settings import cartridge_of
from leitai_ladder.site.admin_log import record
from leitai_ladder.tables import boards, seasons

_STATES = ("in_play", "shelved", "held")
MAX_SEASON_BOARDS = 5000
"""Each request for a season lists all its boards."""


def checked_board(ladder: Ladder, data: bytes, cartridge_json: str, engine_digest: str) -> Board:
    board = parse_board(_text_of(data), "the board")
    _check(ladder, board, cartridge_of(cartridge_json).limits, engine_digest)
    return board


def _text_of(data: bytes) -> str:
    if len(data) > MAX_BOARD_BYTES:
        raise _bad_board(f"it is over {MAX_BOARD_BYTES:,} bytes. Is it the right file?")
    try:
        return decode_text(data)
    except UnicodeDecodeError:
        raise _bad_board("it is not UTF-8 text. Save it as UTF-8.") from None


def _check(ladder: Ladder, board: Board, limits: Limits, engine_digest: str) -> None:
    _checked_name(board)
    if board.scenario:
        message = f"{scenario_notice(board)}: it need not be fair to every seat. Use another board."
        raise LeitaiError("SCENARIO_BOARD", message)
    if board.header.players < 2:
        raise _bad_board("it has one seat, and ratings need an opponent. Use another.")
    if beyond := beyond_limits(board.header, limits.boards):
        raise LeitaiError("BOARD_BEYOND_LIMITS", f"{'; '.join(beyond)}. Use another board.")
    ladder.games.try_board(engine_digest, board, limits.max_turns)


def store_board(db: sa.Connection, season_id: int, board: Board, state: str) -> int:
    header, name = board.header, _checked_name(board)
    if count(db, details.BOARD_HEADERS.filter_by(season_id=season_id, name=name)):
        message = f"The season already has a board called {name}. Change the id in its file."
        raise LeitaiError("NAME_TAKEN", message)
    size = {"players": header.players, "rows": header.rows or 0, "cols": header.cols or 0}
    board_json = board.json.decode()
    return insert(db, boards, season_id=season_id, name=name, state=state, json=board_json, **size)


def add_board(ladder: Ladder, caller: Caller, request: pb.AddBoardRequest) -> pb.AddBoardResponse:
    """Add a board, or all of a book's boards or none. The answer has the first."""
    state = text.one_of(request.state or "shelved", "A board's state", _STATES)
    with ladder.database.reading() as db:
        season = fetch(db, seasons, request.season_id)
        present = count(db, details.BOARD_HEADERS.filter_by(season_id=season.id))
    book = parse_boards(_text_of(request.board), "the board")
    if len(book) > (room := max(0, MAX_SEASON_BOARDS - present)):
        message = f"A season takes {MAX_SEASON_BOARDS:,} boards, and has room for {room:,} more."
        raise LeitaiError("TOO_MANY_BOARDS", f"{message} Give fewer than {len(book):,}.")
    limits = cartridge_of(season.cartridge_json).limits
    for board in book:
        _check(ladder, board, limits, season.engine_digest)
    with ladder.database.writing() as db:
        _require_before_final(db, season.id, ladder.now())
        ids = [store_board(db, season.id, board, state) for board in book]
        stored = fetch(db, boards, ids[0])
        what = f"the board {stored.name}" + (f" and {len(ids) - 1:,} more" if ids[1:] else "")
        record(ladder, db, caller, f"Added {what} to season {season.id}, {state}.")
    return pb.AddBoardResponse(board=details.describe_board(stored))


def update_board(
    ladder: Ladder, caller: Caller, request: pb.UpdateBoardRequest
) -> pb.UpdateBoardResponse:
    state = text.one_of(request.state, "A board's state", _STATES)
    with ladder.database.reading() as db:
        board = fetch(db, boards, request.board_id)
        season = fetch(db, seasons, board.season_id)
    if state != "shelved":
        checked_board(ladder, board.json.encode(), season.cartridge_json, season.engine_digest)
    with ladder.database.writing() as db:
        _require_before_final(db, season.id, ladder.now())
        update(db, boards, board.id, state=state)
        if not count(db, details.BOARD_HEADERS.filter_by(season_id=season.id, state="in_play")):
            message = f"{board.name} is the only board in play. Put another into play first."
            raise LeitaiError("LAST_BOARD", message)
        record(ladder, db, caller, f"Made the board {board.name} of season {season.id} {state}.")
        return pb.UpdateBoardResponse(board=details.describe_board(fetch(db, boards, board.id)))


def _checked_name(board: Board) -> str:
    return text.line(board.header.id, "The board's id", 200)


def _require_before_final(db: sa.Connection, season_id: int, now: float) -> None:
    season = fetch(db, seasons, season_id)
    details.require_state(season, now, "change its boards", *details.BEFORE_THE_FINAL)


def _bad_board(why: str) -> LeitaiError:
    return LeitaiError("BAD_BOARD", f"Cannot use the board: {why}")

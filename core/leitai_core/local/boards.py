"""Loads the board or the book that a user names, and validates it with the game's engine."""

import json
import re
from pathlib import Path

import msgspec

from leitai_core.errors import Blame, LeitaiError
from leitai_core.files import read_text
from leitai_core.game.boards import (
    MAX_BOARD_BYTES,
    MAX_BOOK_BOARDS,
    MAX_BOOK_BYTES,
    Board,
    parse_board,
    parse_boards,
)
from leitai_core.local.catalogue import Game
from leitai_core.local.engines import load_engine
from leitai_core.match.wave import Invoke, Wave
from leitai_core.text import notify

BOOK_SUFFIX = ".jsonl"
_PLACE_IN_BOOK = re.compile(r"(?P<file>.+)#(?P<number>[0-9]{1,9})")
_BATCH_BYTES = 16 << 10
"""How much of a book goes to the engine in one call."""


def read_boards(game: Game, path: Path) -> list[Board]:
    """Read a file of one board or of many, through the game's importer for it, if there is one."""
    suffix = path.suffix.lower()
    if importer := game.release.cartridge.extras.board_importers.get(suffix):
        boards = _import_boards(game, importer, path)
    else:
        max_bytes = MAX_BOOK_BYTES if suffix == BOOK_SUFFIX else MAX_BOARD_BYTES
        boards = parse_boards(read_text(path, max_bytes), str(path))
    if not 0 < len(boards) <= MAX_BOOK_BOARDS:
        message = f"{path} has {len(boards):,} boards. Give a file with 1 to {MAX_BOOK_BOARDS:,}."
        raise LeitaiError("BAD_BOARD", message)
    if len({each.header.players for each in boards}) > 1:
        message = f"The boards of {path} differ in their seats. Make a book for each number."
        raise LeitaiError("BAD_BOARD", message)
    return boards


def _import_boards(game: Game, importer: str, path: Path) -> list[Board]:
    # Older formats are often in Latin-1, which shows only in their comments and names.
    text = read_text(path, MAX_BOOK_BYTES, errors="replace")
    if "\0" in text:
        raise LeitaiError("FILE_NOT_UTF8", f"{path} is not UTF-8 text. Save it as UTF-8.")
    try:
        made = game.tool(importer)(text, file_stem(path))
    except ValueError as error:
        raise LeitaiError("CANNOT_IMPORT", f"Cannot import {path}: {error}.") from None
    made = made if isinstance(made, list) else [made]
    return [parse_board(json.dumps(each), str(path)) for each in made]


def file_stem(path: Path) -> str:
    """Return the file's name without its suffix, as valid Unicode."""
    return path.stem.encode(errors="replace").decode()


def choose_board(game: Game, wanted: str | None, seats: int | None) -> Board:
    """As `choose_boards`, for a single match, which gets a book's first board."""
    first, *others = choose_boards(game, wanted, seats)
    if others:
        notify(f"Using the first of {len(others) + 1:,} boards. For the second, give {wanted}#2.")
    return first


def choose_boards(game: Game, wanted: str | None, seats: int | None) -> list[Board]:
    """Return the named board, a file's boards, or as `FILE#N` one of those.

    The default is the smallest basic board with `seats`.
    """
    basic, more = game.release.cartridge.maps, game.release.cartridge.season_maps
    if wanted is None:
        fitting = [each for each in basic if seats in (None, each.players)]
        problem = f"No basic board of {game.name} has {seats} seats."
    elif Path(wanted).is_file():
        return read_boards(game, Path(wanted))
    elif (place := _PLACE_IN_BOOK.fullmatch(wanted)) and Path(place["file"]).is_file():
        book, number = read_boards(game, Path(place["file"])), int(place["number"])
        if not 1 <= number <= len(book):
            raise LeitaiError("BOARD_UNKNOWN", f"{place['file']} has boards #1 to #{len(book)}.")
        return [book[number - 1]]
    else:
        fitting = [each for each in (*basic, *more) if each.id.lower() == wanted.lower()]
        problem = f"{wanted!r} is neither a file nor a basic board of {game.name}."
    if not fitting:
        choices = ", ".join(f"{each.id} ({each.players} seats)" for each in basic) or "none"
        remedy = (
            "Its rules say how to get others."
            if game.release.outside
            else "Give --board a file, such as one from `leitai board generate`."
        )
        raise LeitaiError("BOARD_UNKNOWN", f"{problem} {remedy} The basic boards are: {choices}.")
    smallest = min(fitting, key=lambda each: ((each.rows or 1) * (each.cols or 1), each.players))
    return [parse_board(game.release.board(smallest).decode(), smallest.id)]


async def validate(board: Board, game: Game, invoke: Invoke) -> None:
    """Check the board by starting a match on it. An engine has no other way to validate one."""
    seats = board.header.players
    await Wave(invoke, game.release.engine_digest, seats).start(
        msgspec.Raw(board.json), [0], game.release.cartridge.limits.max_turns, [{}] * seats
    )


async def validate_all(boards: list[Board], game: Game, invoke: Invoke) -> None:
    """Check a file's boards. In a book, an error says which is the first that the game refuses."""
    if len(boards) == 1:
        return await validate(boards[0], game, invoke)
    if game.release.outside:
        for number, board in enumerate(boards, 1):
            await _validate_in_book(board, number, game, invoke)
        return None
    engine = load_engine(game.release.plugin, game.release.wasm)
    size = max(1, _BATCH_BYTES // max(len(each.json) for each in boards))
    for start in range(0, len(boards), size):
        batch = boards[start : start + size]
        try:
            maps = [msgspec.Raw(each.json) for each in batch]
            engine.call("worldgen", seeds=[0] * len(maps), maps=maps)
        except LeitaiError:
            # A batch does not say which board failed, and may fail only for its size.
            for number, board in enumerate(batch, start + 1):
                await _validate_in_book(board, number, game, invoke)
    return None


async def _validate_in_book(board: Board, number: int, game: Game, invoke: Invoke) -> None:
    try:
        await validate(board, game, invoke)
    except LeitaiError as error:
        if error.blame is not Blame.INPUT:
            raise
        raise LeitaiError(error.code, f"Board #{number}: {error.message}") from None

"""Loads the board that a user names, and validates it with the game's engine."""

import json
from pathlib import Path

import msgspec

from leitai_core.errors import LeitaiError
from leitai_core.files import read_text
from leitai_core.game.boards import MAX_BOARD_BYTES, Board, parse_board
from leitai_core.local.catalogue import Game
from leitai_core.match.wave import Invoke, Wave


def read_board(game: Game, path: Path) -> Board:
    text = read_text(path, MAX_BOARD_BYTES)
    if importer := game.release.cartridge.extras.board_importers.get(path.suffix.lower()):
        try:
            text = json.dumps(
                game.tool(importer)(text, path.stem.encode(errors="replace").decode())
            )
        except ValueError as error:
            raise LeitaiError("CANNOT_IMPORT", f"Cannot import {path}: {error}.") from None
    return parse_board(text, str(path))


def choose_board(game: Game, wanted: str | None, seats: int | None) -> Board:
    """Return the named board or file, or by default the smallest basic board with `seats`."""
    basic, more = game.release.cartridge.maps, game.release.cartridge.season_maps
    if wanted is None:
        fitting = [each for each in basic if seats in (None, each.players)]
        problem = f"No basic board of {game.name} has {seats} seats."
    elif Path(wanted).is_file():
        return read_board(game, Path(wanted))
    else:
        fitting = [each for each in (*basic, *more) if each.id.lower() == wanted.lower()]
        problem = f"{wanted!r} is neither a file nor a basic board of {game.name}."
    if not fitting:
        choices = ", ".join(f"{each.id} ({each.players} seats)" for each in basic) or "none"
        raise LeitaiError(
            "BOARD_UNKNOWN",
            f"{problem} Give --board a file, such as one from `leitai board generate`. "
            f"The basic boards are: {choices}.",
        )
    smallest = min(fitting, key=lambda each: ((each.rows or 1) * (each.cols or 1), each.players))
    return parse_board(game.release.board(smallest).decode(), smallest.id)


async def validate(board: Board, game: Game, invoke: Invoke) -> None:
    """Check the board by starting a match on it. An engine has no other way to validate one."""
    seats = board.header.players
    await Wave(invoke, game.release.engine_digest, seats).start(
        msgspec.Raw(board.json), [0], game.release.cartridge.limits.max_turns, [{}] * seats
    )

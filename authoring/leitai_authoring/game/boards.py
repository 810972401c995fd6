"""Checks board files, and runs a game's board generator and importers."""

import json
import secrets
from dataclasses import dataclass, field
from pathlib import Path

from leitai_core.errors import Blame, LeitaiError
from leitai_core.game.boards import Board, beyond_limits, parse_board, scenario_notice
from leitai_core.local.boards import read_boards, validate_all
from leitai_core.local.catalogue import Game
from leitai_core.local.engines import open_engine
from leitai_core.match.wave import Invoke


@dataclass(frozen=True)
class Verdict:
    file: str
    ok: bool
    code: str | None = None
    message: str | None = None
    warnings: list[str] = field(default_factory=list)
    boards: int | None = None
    """How many the file holds, if the game takes them all."""


async def check_boards(game: Game, files: list[Path]) -> list[Verdict]:
    with open_engine(game) as engine:
        return [await _check_file(game, path, engine.invoke) for path in files]


async def _check_file(game: Game, path: Path, invoke: Invoke) -> Verdict:
    try:
        boards = read_boards(game, path)
        await validate_all(boards, game, invoke)
    except LeitaiError as error:
        if error.blame is not Blame.INPUT:
            raise
        return Verdict(str(path), False, error.code, error.message)
    warnings = [warning for board in boards for warning in _warnings(game, board)]
    return Verdict(str(path), True, warnings=warnings, boards=len(boards))


def _warnings(game: Game, board: Board) -> list[str]:
    if board.scenario:
        return [scenario_notice(board)]
    return beyond_limits(board.header, game.release.cartridge.limits.boards)


async def generate_boards(
    game: Game,
    seed: int | None,
    players: int,
    rows: int | None,
    cols: int | None,
    options: list[str],
    count: int = 1,
) -> list[Board]:
    """Generate a board from each of `count` seeds in a row, and leave out repeats."""
    extras = game.release.cartridge.extras
    if extras.board_generator is None:
        raise LeitaiError(
            "NO_GENERATOR",
            f"{game.name} has no board generator. Start from `leitai boards {game.name} --export`.",
        )
    if malformed := [option for option in options if "=" not in option]:
        raise LeitaiError("BAD_OPTION", f"Write --option as KEY=VALUE, not {malformed[0]!r}.")
    generate = game.tool(extras.board_generator)
    first = secrets.randbelow(1_000_000) if seed is None else seed
    chosen = dict(option.split("=", 1) for option in options)
    try:
        made = [
            generate(seed=each, players=players, rows=rows, cols=cols, options=chosen)
            for each in range(first, first + count)
        ]
    except ValueError as error:
        raise LeitaiError("CANNOT_GENERATE", str(error)) from None
    distinct = dict.fromkeys(map(json.dumps, made))
    return await _validated(game, [parse_board(each, "the generated board") for each in distinct])


async def import_boards(game: Game, path: Path) -> list[Board]:
    importers = game.release.cartridge.extras.board_importers
    if path.suffix.lower() not in importers:
        raise LeitaiError(
            "NO_IMPORTER",
            f"{game.name} cannot import {path.name}. It imports files that end in: "
            f"{', '.join(importers) or 'none'}. A board in JSON needs no importing.",
        )
    return await _validated(game, read_boards(game, path))


async def _validated(game: Game, boards: list[Board]) -> list[Board]:
    with open_engine(game) as engine:
        await validate_all(boards, game, engine.invoke)
    return boards

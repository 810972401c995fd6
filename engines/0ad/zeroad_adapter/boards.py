"""Boards and seats' options. Only numbers and names from fixed lists pass these checks."""

from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from leitai_adapter import RefusedError
from zeroad_adapter.catalog import BUILDINGS, RESOURCES, TEMPLATES, UNITS

CELL = 4
"""The side of a cell of terrain, in metres."""

FLAT = "flat"
"""The empty map of scenarios."""

MAPS = ("mainland", "continent", "lake")
SIDES = (128, 192, 256)
SCENARIO_SIDES = (64, *SIDES)
MAX_PLAYERS = 4
_RIM = 32
"""A scenario's things keep this far inside the round map, whose rim is impassable."""

BASIC_BOARDS = [
    {"id": "basic-small-2p", "players": 2, "map": "mainland", "rows": 128, "cols": 128},
    {"id": "basic-lake-2p", "players": 2, "map": "lake", "rows": 192, "cols": 192},
    {"id": "basic-continent-3p", "players": 3, "map": "continent", "rows": 256, "cols": 256},
    {"id": "basic-large-4p", "players": 4, "map": "mainland", "rows": 256, "cols": 256},
]

_Amount = Annotated[int, Meta(ge=0, le=1_000_000)]


class Placed(Struct, forbid_unknown_fields=True):
    """A unit, building or resource of a scenario."""

    type: str
    x: _Amount
    y: _Amount
    owner: Annotated[int, Meta(ge=0)] | None = None
    hp: Annotated[int, Meta(ge=1, le=10_000)] | None = None


class Stock(Struct, forbid_unknown_fields=True):
    food: _Amount = 300
    wood: _Amount = 300
    stone: _Amount = 300
    metal: _Amount = 300


class Board(Struct, forbid_unknown_fields=True):
    id: str
    players: Annotated[int, Meta(ge=2, le=MAX_PLAYERS)]
    rows: int
    cols: int
    map: str = FLAT
    scenario: bool = False
    units: Annotated[list[Placed], Meta(max_length=500)] = []
    res: list[Stock] = []

    @property
    def metres(self) -> int:
        return self.rows * CELL


class SeatOptions(Struct, forbid_unknown_fields=True):
    fog: bool = True


def parse_board(value: dict[str, Any]) -> Board:
    try:
        board = msgspec.convert(value, Board)
    except msgspec.ValidationError as error:
        raise RefusedError(f"The board is wrong: {error}.") from None
    sides = SCENARIO_SIDES if board.scenario else SIDES
    if board.rows != board.cols or board.rows not in sides:
        raise RefusedError(f"`rows` and `cols` must be equal, and one of {sides}.")
    if board.scenario:
        _check_scenario(board)
    elif board.map not in MAPS:
        raise RefusedError(f"`map` must be one of {', '.join(MAPS)}.")
    elif board.units or board.res:
        raise RefusedError('Only a board with "scenario": true may have `units` or `res`.')
    elif board.players > 2 and board.rows == SIDES[0]:
        raise RefusedError(f"A side of {board.rows} has room for two seats. Use {SIDES[1]}.")
    return board


def _check_scenario(board: Board) -> None:
    if board.map != FLAT:
        raise RefusedError("A scenario is played on flat ground. Leave out `map`.")
    if len(board.res) not in (0, board.players):
        raise RefusedError("`res` needs one entry for each seat.")
    centre = board.metres // 2
    for index, thing in enumerate(board.units):
        if thing.type not in TEMPLATES:
            raise RefusedError(f"units[{index}]: `type` must be one of {', '.join(TEMPLATES)}.")
        if thing.type in RESOURCES and (thing.owner, thing.hp) != (None, None):
            raise RefusedError(f"units[{index}]: a resource has no `owner` or `hp`.")
        if thing.type in UNITS | BUILDINGS and thing.owner not in range(board.players):
            raise RefusedError(f"units[{index}]: `owner` must be a seat's number.")
        if (thing.x - centre) ** 2 + (thing.y - centre) ** 2 > (centre - _RIM) ** 2:
            raise RefusedError(
                f"units[{index}] must be within {centre - _RIM} of ({centre}, {centre})."
            )
    for seat in range(board.players):
        if not any(thing.type == "hall" and thing.owner == seat for thing in board.units):
            raise RefusedError(f"Seat {seat} has no hall. Add one to `units`.")


def parse_options(values: list[dict[str, Any]], board: Board) -> list[SeatOptions]:
    if len(values) != board.players:
        raise RefusedError(f"The board has {board.players} seats, not {len(values)}.")
    try:
        return msgspec.convert(values, list[SeatOptions])
    except msgspec.ValidationError as error:
        raise RefusedError(f"A seat's option is wrong: {error}.") from None

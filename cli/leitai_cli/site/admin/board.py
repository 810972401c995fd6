"""`leitai admin board`: lists, adds and moves a season's boards."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from leitai_cli.options import argument
from leitai_cli.output import JsonFlag
from leitai_cli.site import common
from leitai_cli.site.common import Season, Site, connect_as_admin, report_many, report_one

if TYPE_CHECKING:
    from leitai.v1.seasons_pb2 import SeasonBoard

app = typer.Typer(help="A season's boards.", no_args_is_help=True)

_State = Literal["in_play", "shelved", "held"]
_STATES = "A board that is held is secret until the final."
_MAX_MIB = 4


@app.command("list")
def list_boards(season: Season, site: Site = None, as_json: JsonFlag = False) -> None:
    """List a season's boards."""
    with connect_as_admin(site) as ladder:
        boards = ladder.season(season).boards
    rows = [(each.name, each.players, each.rows, each.cols, each.state) for each in boards]
    report_many(boards, as_json, ["board", "players", "rows", "cols", "state"], rows)


@app.command()
def add(
    season: Season,
    file: Annotated[Path, typer.Argument(metavar="FILE")],
    state: Annotated[_State, typer.Option(help=_STATES)] = "shelved",
    site: Site = None,
    as_json: JsonFlag = False,
) -> None:
    """Upload a board or a book of them, which the game checks."""
    from leitai_core.game.boards import book_of, parse_boards
    from leitai_core.local.boards import read_boards
    from leitai_core.local.catalogue import find_game, playable_names
    from leitai_core.text import decode_text

    with connect_as_admin(site) as ladder:
        name = ladder.season(season).season.game
        # A ladder runs none of a game's Python, so its importers run here.
        game = find_game(name) if name in playable_names() else None
        if game and file.suffix.lower() in game.release.cartridge.extras.board_importers:
            data = book_of(read_boards(game, file))
        else:
            data = common.read_upload(file, _MAX_MIB)
        first = ladder.add_board(season, data, state)
    if (added := len(parse_boards(decode_text(data), str(file)))) == 1:
        _report(first, as_json)
    else:
        report_one(first, as_json, f"The {added:,} boards are {state.replace('_', ' ')}.")


@app.command()
def move(
    season: Season,
    board: Annotated[str, argument("BOARD", "Its name.")],
    state: Annotated[_State, argument("STATE", f"in_play, shelved or held. {_STATES}")],
    site: Site = None,
    as_json: JsonFlag = False,
) -> None:
    """Put a board into play, shelve it, or hold it for the final."""
    with connect_as_admin(site) as ladder:
        _report(ladder.update_board(season, board, state), as_json)


def _report(board: "SeasonBoard", as_json: bool) -> None:
    report_one(board, as_json, f"The board {board.name} is {board.state.replace('_', ' ')}.")

"""`leitai boards` and `leitai board`: list, check, generate and import a game's boards."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from leitai_cli.options import GameName, option
from leitai_cli.output import EXIT_FAULT_FOUND, JsonFlag, report, report_json, report_table, say
from leitai_core.errors import LeitaiError

if TYPE_CHECKING:
    from leitai_core.game.boards import Board

app = typer.Typer(help="Check, generate and import boards.", no_args_is_help=True)
_Output = Annotated[
    Path | None, option("FILE", "Instead of printing.", "--output", "-o", dir_okay=False)
]


def boards(
    game: GameName,
    export: Annotated[Path | None, option("DIR", "Also copy them into this folder.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """List a game's basic boards."""
    from leitai_core.files import write_once
    from leitai_core.local.catalogue import find_game

    release = find_game(game).release
    basic = release.cartridge.maps
    if export is not None:
        for board in basic:
            path, data = export / f"{board.id}.json", release.board(board)
            if not write_once(path, data) and path.read_bytes() != data:
                raise LeitaiError(
                    "FILE_EXISTS", f"{path} exists, and differs. Move it, or export elsewhere."
                )
        say(f"Exported to {export}.")
    if as_json:
        report_json(basic)
    else:
        rows = [(each.id, each.players, each.rows or "", each.cols or "") for each in basic]
        report_table(["board", "seats", "rows", "columns"], rows)


@app.command()
def check(
    game: GameName,
    files: Annotated[list[Path], typer.Argument(metavar="FILE", exists=True, dir_okay=False)],
    as_json: JsonFlag = False,
) -> None:
    """Ask the game whether it can be played on these boards."""
    from leitai_authoring.game.boards import check_boards
    from leitai_cli.event_loop import run
    from leitai_core.local.catalogue import find_game

    verdicts = run(check_boards(find_game(game), files))
    if as_json:
        report_json(verdicts)
    else:
        for each in verdicts:
            ok = "ok" if each.boards == 1 else f"ok, {each.boards or 0:,} boards"
            report(
                f"{each.file}: {ok}" if each.ok else f"{each.file}: {each.message} ({each.code})"
            )
            report(*(f"{each.file}: warning: {warning}" for warning in each.warnings))
    if not all(each.ok for each in verdicts):
        raise typer.Exit(EXIT_FAULT_FOUND)


@app.command()
def generate(
    game: GameName,
    players: Annotated[int, option("N", "Seats.", min=1)] = 2,
    rows: Annotated[int | None, typer.Option(min=1, metavar="N")] = None,
    cols: Annotated[int | None, typer.Option(min=1, metavar="N")] = None,
    seed: Annotated[int | None, option("N", "The same seed gives the same board.", min=0)] = None,
    option: Annotated[
        list[str] | None, option("KEY=VALUE", "As the game's page lists them.")
    ] = None,
    count: Annotated[
        int, option("N", "Make a book, from this many seeds in a row.", min=1, max=100_000)
    ] = 1,
    output: _Output = None,
    as_json: JsonFlag = False,
) -> None:
    """Make a new board, which the game has checked."""
    from leitai_authoring.game.boards import generate_boards
    from leitai_cli.event_loop import run
    from leitai_core.local.catalogue import find_game

    made = generate_boards(find_game(game), seed, players, rows, cols, option or [], count)
    _write_boards(run(made), output, as_json)


@app.command("import")
def import_(
    game: GameName,
    file: Annotated[Path, typer.Argument(metavar="FILE", exists=True, dir_okay=False)],
    output: _Output = None,
    as_json: JsonFlag = False,
) -> None:
    """Make a board or a book from another format. The game's page lists the formats."""
    from leitai_authoring.game.boards import import_boards
    from leitai_cli.event_loop import run
    from leitai_core.local.catalogue import find_game

    if output is not None and output.exists() and output.samefile(file):
        raise typer.BadParameter("That would replace the original. Name another file.")
    _write_boards(run(import_boards(find_game(game), file)), output, as_json)


def _write_boards(boards: list["Board"], output: Path | None, as_json: bool) -> None:
    from leitai_core.files import write_atomic
    from leitai_core.game.boards import book_of, scenario_notice

    for board in boards:
        if board.scenario:
            say(f"warning: {scenario_notice(board)}")
    if output is not None:
        write_atomic(output, book_of(boards))
        what = boards[0].header.id if len(boards) == 1 else f"{len(boards):,} boards"
        say(f"Wrote {what} to {output}.")
    if as_json and len(boards) > 1:
        report_json([json.loads(board.json) for board in boards])
    elif output is None or as_json:
        print(book_of(boards).decode(), end="")

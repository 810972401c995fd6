"""`leitai model tensors`: shows the input tensors that a model gets from one view."""

from pathlib import Path
from typing import Annotated

import typer

from leitai_cli.options import GameName, argument, number, option
from leitai_cli.output import EXIT_FAULT_FOUND, JsonFlag, report, report_json, say
from leitai_core.errors import LeitaiError

app = typer.Typer(help="Look inside a model entry.", no_args_is_help=True)


@app.command()
def tensors(
    game: GameName,
    folder: Annotated[Path, argument("DIR", "A folder with a manifest.json.")],
    case: Annotated[
        str | None, option("NAME", "A reference case. By default, the game's first.")
    ] = None,
    replay: Annotated[str | None, option("FILE", "Take the view from this replay instead.")] = None,
    seat: Annotated[int | None, number("The replay's seat. By default, 0.")] = None,
    tick: Annotated[int | None, number("The view's tick. By default, the first.")] = None,
    save: Annotated[Path | None, option("FILE", "Write the tensors to this .npz file.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Show the tensors that a model gets from one view, and their cost."""
    from leitai_cli.event_loop import run
    from leitai_core.local.catalogue import find_game
    from leitai_core.models.folder import check_installed

    if (replay and case) or (seat is not None and not replay):
        raise LeitaiError("BAD_FLAGS", "Give either --case, or --replay with its --seat.")
    if save and (save.suffix.lower() != ".npz" or save.is_dir()):
        raise LeitaiError("BAD_PATH", f"Cannot save to {save}. Name a file that ends in .npz.")
    check_installed()

    from leitai_cli.author.model import tensors, views

    found = find_game(game)
    builder = tensors.InputBuilder(folder, found)
    if replay:
        selected = run(views.from_replay(found, replay, seat or 0, tick))
    else:
        selected = views.from_reference(found, case, tick)
    results = builder.build_inputs(selected)
    if save and all(each.built for each in results):
        tensors.save(results, save)
        say(f"Saved to {save}.")
    if as_json:
        report_json(tensors.as_json_document(selected, results, builder.budget))
    else:
        report(*tensors.as_lines(selected, results, builder.budget))
    if any(each.fault for each in results):
        raise typer.Exit(EXIT_FAULT_FOUND)

"""The basic boards: made by the release's own generator, and passed by its engine."""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any

import msgspec

from leitai_common.errors import CartridgeError
from tools.cartridge.engine import Engine
from tools.cartridge.source import BoardRecipe, BuildError, Recipe

# A process of its own imports the release's copy, whatever this one has imported already.
_GENERATE = """
import json, pkgutil, sys
folder, generator, arguments = sys.argv[1:]
sys.path.insert(0, folder)
print(json.dumps(pkgutil.resolve_name(generator)(**json.loads(arguments))))
"""


def basic_boards(recipe: Recipe, release: Path, engine: Engine) -> dict[str, dict[str, Any]]:
    """Each board by its id. `release` already holds the extras."""
    boards = {wanted.id: _generate(wanted, recipe.extras, release) for wanted in recipe.boards}
    for name, board in boards.items():
        try:
            engine.call("worldgen", seeds=[0], map=board)
        except CartridgeError as error:
            raise BuildError(f"The engine refuses the generator's {name}: {error}") from None
    return boards


def _generate(wanted: BoardRecipe, extras: dict[str, Any], release: Path) -> dict[str, Any]:
    if not {"python", "board_generator"} <= extras.keys():
        raise BuildError("Boards need `python` and `board_generator` in cartridge.toml's extras.")
    arguments = msgspec.structs.asdict(wanted)
    del arguments["id"]
    generator = [release / extras["python"], extras["board_generator"], json.dumps(arguments)]
    done = subprocess.run(
        [sys.executable, "-B", "-c", _GENERATE, *generator], capture_output=True, text=True
    )
    if done.returncode:
        raise BuildError(f"The generator failed on {wanted.id}:\n{done.stderr}".rstrip())
    return {**json.loads(done.stdout), "id": wanted.id}

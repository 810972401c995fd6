"""The basic boards: made by the release's own generator or by hand, and passed by its engine."""

import json
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

import msgspec

from leitai_cli.build.engine import Engine
from leitai_cli.build.source import BoardRecipe, BuildError, Source
from leitai_common.boards import parse_board
from leitai_common.errors import CartridgeError
from leitai_common.files import read_text

# A process of its own imports the release's copy, whatever this one has imported already.
_GENERATE = """
import json, pkgutil, sys
folder, generator, arguments = sys.argv[1:]
sys.path.insert(0, folder)
print(json.dumps(pkgutil.resolve_name(generator)(**json.loads(arguments))))
"""


def basic_boards(source: Source, release: Path, engine: Engine) -> dict[str, dict[str, Any]]:
    """Each board by its id. `release` already holds the extras."""
    recipe = source.recipe
    boards = {wanted.id: _generate(wanted, recipe.extras, release) for wanted in recipe.boards}
    for path in sorted(path for each in recipe.board_files for path in source.folder.glob(each)):
        written = parse_board(read_text(path), str(path))
        if written.header.id in boards or not re.fullmatch(r"\w[\w.-]*", written.header.id):
            raise BuildError(f"Give {path} an `id` of its own, of letters, digits, - and _.")
        boards[written.header.id] = json.loads(written.json)
    if not boards:
        raise BuildError("The game has no basic board. Name some in cartridge.toml.")
    for name, board in boards.items():
        try:
            engine.call("worldgen", seeds=[0], map=board)
        except CartridgeError as error:
            if error.code == "UNKNOWN_FUNCTION":
                name = source.plugin.name
                raise BuildError(f"plugin.toml says {name}. Give the engine that NAME.") from None
            raise BuildError(f"The engine refuses the board {name}: {error}") from None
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

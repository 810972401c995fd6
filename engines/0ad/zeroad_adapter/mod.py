"""Writes the mod that holds the settings which the game's command line cannot give."""

import json
import re
import shutil
import zipfile
from pathlib import Path

from zeroad_adapter.boards import FLAT

NAME = "leitai"
"""The name of the mod, and of its one map."""

SCRIPTS = Path(__file__).parent / "scripts"
_PATHFINDER = "simulation/data/pathfinder.xml"


def write_mod(home: Path, archive: Path, map_script: str) -> None:
    about = {"name": NAME, "version": "1", "label": NAME, "description": NAME, "dependencies": []}
    # With more than one biome, the game picks one by the clock and not by the seed.
    settings = {
        "Name": NAME,
        "Script": f"{map_script}.js",
        "SupportedBiomes": ["generic/aegean"],
        "CircularMap": True,
    }
    # The game finds only 20 paths in the turn that asks for them, for all players together. One
    # seat's hidden orders could then delay another's units, and so show.
    with zipfile.ZipFile(archive) as files:
        pathfinder = files.read(_PATHFINDER).decode()
    pathfinder = re.sub(r"(?<=<MaxSameTurnMoves>)\d+", "65535", pathfinder)

    folder = home / ".local/share/0ad/mods" / NAME
    for name, text in {
        "mod.json": json.dumps(about),
        f"maps/random/{NAME}.json": json.dumps({"settings": settings}),
        _PATHFINDER: pathfinder,
    }.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    shutil.copyfile(SCRIPTS / "flat_map.js", folder / f"maps/random/{FLAT}.js")

"""Small releases around any component."""

import json

from leitai_core.game.manifests import LABELS
from leitai_core.game.release import Release
from tests.support.components import ECHOES


def files(wasm=ECHOES, game="echo", *, plugin=None, cartridge=None):
    name = f"test.{game}"
    return {
        "game.wasm": wasm,
        "plugin.json": json.dumps(
            {
                "abi": "orion:plugin@1.0.0",
                "name": name,
                "version": "1.0.0",
                "component": "game.wasm",
                "functions": [{"name": f"{name}.{label}"} for label in LABELS],
                **(plugin or {}),
            }
        ).encode(),
        "cartridge.json": json.dumps(
            {
                "game": game,
                "version": "1.0.0",
                "abi": 1,
                "limits": {"max_turns": 10, "turn_ms": 1000},
                **(cartridge or {}),
            }
        ).encode(),
    }


def release(*arguments, **changes):
    return Release(files(*arguments, **changes))


def write(folder, contents):
    for name, data in contents.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return folder

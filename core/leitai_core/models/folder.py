"""Recognises a model entry by its file names, and checks that the game and machine can play it."""

import importlib.util
from collections.abc import Collection
from pathlib import Path

from leitai_core.archives import BOT_TOML
from leitai_core.extras import needing_extra
from leitai_core.game.manifests import Cartridge
from leitai_core.rejection import RejectionError

GRAPH = "model.onnx"
MANIFEST = "manifest.json"
WEIGHTS = "model.onnx.data"
"""Where torch.onnx.export puts the weights. Packing moves them into the graph's own file."""
EXPORTER_METADATA = "pkg.torch."
"""How the keys of that function's metadata begin. Packing leaves the metadata out."""
LOCAL = "--local"
"""The flag that tells the player that its folder is not packed, and so may have `WEIGHTS`."""
PROBE = "--probe"
"""The flag that makes the player run the graph at `probe_dims` before it says `ready`."""
LIBRARIES = ("datalogic_py", "onnx", "onnxruntime")
"""The modules that the extra `onnx` installs."""


def is_model(names: Collection[str]) -> bool:
    """Return whether a folder's top-level `names` mean a model, even one that lacks a file."""
    lowered = {name.lower() for name in names}
    has_graph = any(name.endswith(".onnx") for name in lowered)
    return BOT_TOML not in lowered and (has_graph or MANIFEST in lowered)


def name_of(wanted: str, names: Collection[str]) -> str:
    """Return the one name in `names` that matches `wanted`, ignoring case."""
    found = [name for name in names if name.lower() == wanted]
    if len(found) != 1:
        raise RejectionError(
            "BAD_BOT",
            f"There are {len(found)} files named {wanted}." if found else f"There is no {wanted}.",
            f"A model is a folder with one {GRAPH} and one {MANIFEST}. Any other bot's folder "
            f"needs a {BOT_TOML}.",
        )
    return found[0]


def names_in(folder: Path) -> list[str]:
    return sorted(path.name for path in folder.iterdir() if path.is_file())


def model_files(names: Collection[str]) -> list[str]:
    return [name_of(GRAPH, names), name_of(MANIFEST, names)]


def weights_in(folder: Path) -> Path | None:
    return next((folder / name for name in names_in(folder) if name.lower() == WEIGHTS), None)


def check_takes_models(cartridge: Cartridge) -> None:
    if not cartridge.takes_models:
        raise RejectionError(
            "GAME_TAKES_NO_MODELS",
            f"{cartridge.game} has neither an encoding nor a `policy`, to say how a model's output "
            "becomes an action.",
            "Write a Python bot that runs the model with onnxruntime, and gives the action itself.",
        )


def check_installed() -> None:
    with needing_extra("onnx", "A model"):
        if name := missing_library():
            raise ModuleNotFoundError(name=name)


def missing_library() -> str | None:
    """Return the first of `LIBRARIES` that is not installed, without importing any."""
    return next((name for name in LIBRARIES if not importlib.util.find_spec(name)), None)

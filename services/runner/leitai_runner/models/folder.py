"""Tells a model entry by the names of its files, and says whether it can be played."""

import importlib.util
from collections.abc import Collection
from pathlib import Path

from leitai_core.extras import needing_extra
from leitai_core.game.manifests import Cartridge, Policy
from leitai_runner.bots.bot_toml import BOT_TOML
from leitai_runner.bots.rejection import RejectionError

GRAPH = "model.onnx"
MANIFEST = "manifest.json"
PROBE = "--probe"
"""Has the player run the graph at `probe_dims` before it is ready."""
LIBRARIES = ("datalogic_py", "onnx", "onnxruntime")
"""Those of the extra `onnx`."""


def is_model(names: Collection[str]) -> bool:
    """`names` are at the top of a folder. It may still lack one of its two files."""
    lowered = {name.lower() for name in names}
    has_graph = any(name.endswith(".onnx") for name in lowered)
    return BOT_TOML not in lowered and (has_graph or MANIFEST in lowered)


def name_of(wanted: str, names: Collection[str]) -> str:
    """As it is spelled among `names`."""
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


def policy_of(cartridge: Cartridge) -> Policy:
    if cartridge.policy is None:
        raise RejectionError(
            "GAME_TAKES_NO_MODELS",
            f"{cartridge.game} has no `policy`, which says how a model's output becomes an action.",
            "Write a Python bot that runs the model with onnxruntime, and gives the action itself.",
        )
    return cartridge.policy


def check_installed() -> None:
    with needing_extra("onnx", "A model"):
        if name := lacking_library():
            raise ModuleNotFoundError(name=name)


def lacking_library() -> str | None:
    """Found without importing any."""
    return next((name for name in LIBRARIES if not importlib.util.find_spec(name)), None)

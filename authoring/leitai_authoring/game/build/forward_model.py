"""Adds to a release what its forward model needs, and the generic bot that uses one."""

from pathlib import Path
from typing import Any

from leitai_authoring.game.build.source import Source
from leitai_core.files import write_atomic
from leitai_core.simulation.generic_bots import generic_bots

_SOURCE = "engine"


def add_forward_model(cartridge: dict[str, Any], source: Source, release: Path) -> None:
    """Complete `cartridge`, the manifest of a game whose engine has declared a forward model."""
    rules = source.folder / "engine"
    if not (rules / "Cargo.toml").is_file():
        cartridge["forward_model"]["source"] = _SOURCE
        for file in rules.rglob("*.py"):
            write_atomic(release / _SOURCE / file.relative_to(rules), file.read_bytes())

    for path, data in generic_bots(cartridge).items():
        write_atomic(release / path, data)

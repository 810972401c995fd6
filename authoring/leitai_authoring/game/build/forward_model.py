"""Adds to a release what its forward model needs, and the generic bot that uses one."""

from pathlib import Path
from typing import Any

from leitai_authoring.game.build.source import Source
from leitai_core.files import write_atomic

_SOURCE = "engine"
_MCTS = Path(__file__).parent.parent / "bots/mcts.py"


def add_forward_model(cartridge: dict[str, Any], source: Source, release: Path) -> None:
    """Complete `cartridge`, the manifest of a game whose engine has declared a forward model."""
    rules = source.folder / "engine"
    if not (rules / "Cargo.toml").is_file():
        cartridge["forward_model"]["source"] = _SOURCE
        for file in rules.rglob("*.py"):
            write_atomic(release / _SOURCE / file.relative_to(rules), file.read_bytes())

    bots = cartridge["extras"].get("bots", {})
    if cartridge.get("legal_moves") and "mcts" not in bots:
        write_atomic(release / "generic/mcts.py", _MCTS.read_bytes())
        cartridge["extras"] = {**cartridge["extras"], "bots": {**bots, "mcts": "generic/mcts.py"}}

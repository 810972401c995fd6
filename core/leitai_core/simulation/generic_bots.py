"""Adds to a release the built-in bots that need nothing but a forward model."""

from pathlib import Path
from typing import Any

_MCTS = "generic/mcts.py"


def generic_bots(cartridge: dict[str, Any]) -> dict[str, bytes]:
    """List in the manifest `cartridge` the bots that suit its game, and return their files."""
    extras = cartridge.get("extras", {})
    bots = extras.get("bots", {})
    if cartridge.get("forward_model") is None or not cartridge.get("legal_moves") or "mcts" in bots:
        return {}
    cartridge["extras"] = {**extras, "bots": {**bots, "mcts": _MCTS}}
    return {_MCTS: Path(__file__).with_name("mcts.py").read_bytes()}

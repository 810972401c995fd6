"""Locates the games, SDKs, viewer and manual that ship with Leitai."""

from pathlib import Path

_PACKAGE = Path(__file__).parent.parent
BUNDLED = _PACKAGE / "data" if (_PACKAGE / "data").is_dir() else _PACKAGE.parent.parent
"""In an installed wheel, the package's data folder. In a checkout, the repository's root."""


def bundled_adapters() -> dict[str, Path]:
    """Return the folder of each outside engine's adapter that comes with the command, by name."""
    return {path.parent.name: path.parent for path in BUNDLED.glob("engines/*/engine.toml")}


def bundled_games() -> dict[str, Path]:
    """Return the release folder of each game that comes with the command, by name."""
    manifests = BUNDLED.glob("cartridges/*/dist/cartridge.json")
    return {path.parts[-3]: path.parent for path in manifests}

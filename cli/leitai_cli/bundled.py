"""Where the files are that come with the command: a wheel has them inside this package."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
BUNDLED = _PACKAGE if (_PACKAGE / "cartridges").is_dir() else _PACKAGE.parent.parent


def bundled_games() -> dict[str, Path]:
    """Return the release folder of each game that comes with the command, by name."""
    manifests = BUNDLED.glob("cartridges/*/dist/cartridge.json")
    return {path.parts[-3]: path.parent for path in manifests}

"""Where the files are that come with the command: a wheel has them inside this package."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
BUNDLED = _PACKAGE if (_PACKAGE / "cartridges").is_dir() else _PACKAGE.parent.parent

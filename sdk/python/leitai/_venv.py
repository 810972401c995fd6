"""Finds the virtual environment in a bot's folder, and makes its packages importable."""

import re
import site
import sys
from pathlib import Path

_NAMES = (".venv", "venv", "env")


def find_venv(folder: Path) -> Path | None:
    return next((folder / it for it in _NAMES if (folder / it / "pyvenv.cfg").is_file()), None)


def packages_of(venv: Path) -> Path | None:
    """Return its site-packages folder, or None if it was made for another version of Python."""
    import sysconfig

    # On Windows the folder's name has no version.
    made_for = re.search(rb"(?m)^version\w* *= *3\.(\d+)", (venv / "pyvenv.cfg").read_bytes())
    if made_for and int(made_for[1]) != sys.version_info.minor:
        return None
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": str(venv)}))
    return packages if packages.is_dir() else None


def use_venv(bot: Path) -> None:
    """Add the bot's virtual environment to `sys.path`, ahead of Leitai's own site-packages."""
    # A bot with a bot.toml runs in that folder, and its file may be in a subfolder.
    is_folder = Path.cwd() in bot.parents and "bot.toml" in (
        it.name.lower() for it in Path().iterdir()
    )
    folders = [bot.parent, Path.cwd()] if is_folder else [bot.parent]
    venv = next(filter(None, map(find_venv, folders)), None)
    if venv and (packages := packages_of(venv)):
        before = list(sys.path)
        site.addsitedir(str(packages))
        added = [each for each in sys.path if each not in before]
        place = next((n for n, it in enumerate(before) if it.endswith("-packages")), len(before))
        sys.path[:] = [*before[:place], *added, *before[place:]]

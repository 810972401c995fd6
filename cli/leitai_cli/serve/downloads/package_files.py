"""Lists the files of the running `leitai` package, whether it is installed or a checkout.

The build back end cannot do this: an installed package has no source tree, and in a checkout it
would also take files that git does not track.
"""

import logging
import subprocess
import tomllib
from collections.abc import Iterable
from importlib.metadata import Distribution
from pathlib import Path, PurePosixPath

from pathspec import GitIgnoreSpec

_log = logging.getLogger(__name__)
# `pip install .` takes whatever lies in the folders, so an installed package may hold these too.
_PRIVATE = GitIgnoreSpec.from_lines(
    [
        *(".*", "!.cargo", "!.gitignore", "!.npmrc", "*.key", "*.key.*", "*.pem", "logins.json"),
        *("__pycache__/", "*.pyc", "node_modules/", "target/", "*~"),
    ]
)


def installed_files(distribution: Distribution) -> dict[str, Path]:
    """Return the files that the installer recorded, by their paths in a wheel, without metadata."""
    return {
        path.as_posix(): Path(path.locate())
        for path in distribution.files or ()
        if path.parts[0] != ".."
        and not path.parts[0].endswith(".dist-info")
        and not _PRIVATE.match_file(path)
    }


def checkout_files(root: Path) -> dict[str, Path]:
    """Return the files that pyproject.toml puts in a wheel, by their paths there."""
    project = tomllib.loads((root / "pyproject.toml").read_text("utf-8"))
    wheel = project["tool"]["hatch"]["build"]["targets"]["wheel"]
    places: dict[str, str] = {source: PurePosixPath(source).name for source in wheel["packages"]}
    places |= wheel["force-include"]
    names = _tracked(root, places)
    return {
        place + name.removeprefix(source): root / name
        for name in (_not_ignored(root, places) if names is None else names)
        # A link could lead to any file on the machine.
        if (root / name).is_file() and not (root / name).is_symlink()
        if not _PRIVATE.match_file(name)
        for source, place in places.items()
        if name == source or name.startswith(f"{source}/")
    }


def _tracked(root: Path, sources: Iterable[str]) -> list[str] | None:
    """Return the files that git tracks, or None if this is no repository or git is missing."""

    def listed(*flags: str) -> list[str]:
        # The site may run as another user than the checkout's owner.
        command = ["git", "-c", f"safe.directory={root}", "ls-files", "-z", *flags, "--", *sources]
        output = subprocess.run(command, cwd=root, capture_output=True, check=True).stdout
        return [name for name in output.decode(errors="replace").split("\0") if name]

    if not (root / ".git").exists():
        return None
    try:
        untracked = listed("--others", "--exclude-standard")
    except FileNotFoundError:
        return None
    if untracked:
        _log.warning(
            "The site's wheel leaves out files that git does not track, such as %s. "
            "If Leitai needs them, run `git add` on them and restart the site.",
            ", ".join(untracked[:5]),
        )
    return listed("--cached")


def _not_ignored(root: Path, sources: Iterable[str]) -> list[str]:
    rules = root / ".gitignore"
    ignored = GitIgnoreSpec.from_lines(
        rules.read_text("utf-8").splitlines() if rules.is_file() else []
    )
    paths = (path for source in sources for path in (root / source, *(root / source).rglob("*")))
    names = (path.relative_to(root).as_posix() for path in paths)
    return [name for name in names if not ignored.match_file(name)]

"""Keeping a service's data from the machine's other users."""

import contextlib
from pathlib import Path


def make_private_folder(folder: Path) -> None:
    """One that exists is left as it is: it may hold more than our data."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)


def keep_private(path: Path) -> None:
    mode = path.stat().st_mode
    if mode & 0o077:
        # Only its owner may change it, and the owner has chosen to share it with us.
        with contextlib.suppress(PermissionError):
            path.chmod(mode & ~0o077)

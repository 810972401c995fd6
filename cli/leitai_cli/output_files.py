"""Checks a path that a command will write, before the work that it would hold is done."""

import tempfile
from pathlib import Path

from leitai_common.errors import LeitaiError


def check_can_write(path: Path, what: str) -> None:
    """`what` is a noun for messages. Folders that are missing will be made."""
    if path.is_dir():
        raise LeitaiError("BAD_PATH", f"{path} is a folder. Give the {what} a file's name.")
    nearest = next(folder for folder in path.parents if folder.exists())
    try:
        tempfile.TemporaryFile(dir=nearest).close()
    except OSError as error:
        raise LeitaiError(
            "BAD_PATH",
            f"Cannot write a {what} in {path.parent}: {error.strerror}. Give it another path.",
        ) from None

"""The files that an organiser sends, and the private ones that they take away."""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from leitai_core.errors import LeitaiError
from leitai_core.files import PRIVATE


@contextlib.contextmanager
def new_file(path: Path) -> Iterator[BinaryIO]:
    """It is made first, so that nothing is asked of the site that could not then be kept."""
    try:
        path.touch(PRIVATE, exist_ok=False)
    except FileExistsError:
        raise LeitaiError("FILE_EXISTS", f"{path} exists. Name another, or delete it.") from None
    try:
        with path.open("wb") as file:
            yield file
    except BaseException:
        path.unlink()
        raise


def read_upload(path: Path, max_mib: int) -> bytes:
    with path.open("rb") as file:
        data = file.read((max_mib << 20) + 1)
    if len(data) > max_mib << 20:
        raise LeitaiError("FILE_TOO_LARGE", f"{path} is over {max_mib} MiB. Is it the right file?")
    return data

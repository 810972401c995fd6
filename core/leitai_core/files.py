"""Reading the files that people edit, and writing files that are never seen half done."""

import contextlib
import secrets
import tempfile
from collections.abc import Iterator
from pathlib import Path

from leitai_core.errors import LeitaiError
from leitai_core.text import decode_text

PRIVATE = 0o600


def read_text(path: Path, max_bytes: int = 1 << 20) -> str:
    with path.open("rb") as file:
        data = file.read(max_bytes + 1)
    if len(data) > max_bytes:
        raise LeitaiError(
            "FILE_TOO_LARGE", f"{path} is over {max_bytes:,} bytes. Is it the right file?"
        )
    try:
        return decode_text(data)
    except UnicodeDecodeError:
        raise LeitaiError("FILE_NOT_UTF8", f"{path} is not UTF-8 text. Save it as UTF-8.") from None


def write_whole(path: Path, data: bytes, mode: int = 0o666) -> None:
    """Write `path`, replacing whatever is there."""
    with replacing(path, mode) as draft:
        draft.write_bytes(data)


@contextlib.contextmanager
def replacing(path: Path, mode: int = 0o666) -> Iterator[Path]:
    """An empty file, which takes the place of `path` if it is filled without an error."""
    with _draft(path, mode) as draft:
        yield draft
        draft.replace(path)


def write_once(path: Path, data: bytes, mode: int = 0o666) -> bool:
    """Write `path` unless it exists, and say whether this call did. Racing writers agree."""
    with _draft(path, mode) as draft:
        draft.write_bytes(data)
        try:
            path.hardlink_to(draft)
        except FileExistsError:
            return False
    return True


@contextlib.contextmanager
def _draft(path: Path, mode: int) -> Iterator[Path]:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{secrets.token_hex(8)}.draft")
    try:
        draft.touch(mode, exist_ok=False)
        yield draft
    finally:
        draft.unlink(missing_ok=True)


def make_private_folder(folder: Path) -> None:
    """One that exists is left as it is: it may hold more than our data."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)


def keep_private(path: Path) -> None:
    mode = path.stat().st_mode
    if mode & 0o077:
        # Only its owner may change it, and the owner has chosen to share it with us.
        with contextlib.suppress(PermissionError):
            path.chmod(mode & ~0o077)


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

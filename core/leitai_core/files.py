"""File helpers: size-limited text reads, atomic writes, and owner-only permissions."""

import contextlib
import secrets
import tempfile
from collections.abc import Iterator
from pathlib import Path

from leitai_core.errors import LeitaiError
from leitai_core.system.files import publish, replace
from leitai_core.system.permissions import create_file
from leitai_core.text import decode_text

PRIVATE = 0o600


def read_text(path: Path, max_bytes: int = 1 << 20, errors: str = "strict") -> str:
    with path.open("rb") as file:
        data = file.read(max_bytes + 1)
    if len(data) > max_bytes:
        raise LeitaiError(
            "FILE_TOO_LARGE", f"{path} is over {max_bytes:,} bytes. Is it the right file?"
        )
    try:
        return decode_text(data, errors)
    except UnicodeDecodeError:
        raise LeitaiError("FILE_NOT_UTF8", f"{path} is not UTF-8 text. Save it as UTF-8.") from None


def write_atomic(path: Path, data: bytes, mode: int = 0o666) -> None:
    """Write `path` atomically, replacing any file that is there."""
    with replacing(path, mode) as draft:
        draft.write_bytes(data)


@contextlib.contextmanager
def replacing(path: Path, mode: int = 0o666) -> Iterator[Path]:
    """Yield an empty temporary file, which replaces `path` if the block raises no error."""
    with _draft(path, mode) as draft:
        yield draft
        replace(draft, path)


def write_once(path: Path, data: bytes, mode: int = 0o666) -> bool:
    """Write `path` atomically unless it exists, and say whether this call wrote it."""
    with _draft(path, mode) as draft:
        draft.write_bytes(data)
        try:
            publish(draft, path)
        except FileExistsError:
            return False
    return True


@contextlib.contextmanager
def _draft(path: Path, mode: int) -> Iterator[Path]:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{secrets.token_hex(8)}.draft")
    try:
        create_file(draft, mode)
        yield draft
    finally:
        draft.unlink(missing_ok=True)


def keep_private(path: Path) -> None:
    mode = path.stat().st_mode
    if mode & 0o077:
        # If another user owns the file, that user has chosen to share it.
        with contextlib.suppress(PermissionError):
            path.chmod(mode & ~0o077)


def check_can_write(path: Path, what: str) -> None:
    """Fail now if `path` could not be written later. `what` names the file in the message."""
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

"""Reading the files that people edit, and writing files that are never seen half done."""

import contextlib
import secrets
from collections.abc import Iterator
from pathlib import Path

from leitai_common.errors import LeitaiError

PRIVATE = 0o600


def read_text(path: Path, max_bytes: int = 1 << 20) -> str:
    with path.open("rb") as file:
        data = file.read(max_bytes + 1)
    if len(data) > max_bytes:
        raise LeitaiError(
            "FILE_TOO_LARGE", f"{path} is over {max_bytes:,} bytes. Is it the right file?"
        )
    try:
        return data.decode("utf-8-sig")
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

"""Locks, links, renames and names of files, and how many may be open."""

import os
import re
import sys
import time
from pathlib import Path
from typing import IO

from leitai_core.errors import LeitaiError

_OPEN_FILES = 10_240
"""The highest limit that macOS allows."""
_NOT_A_WINDOWS_NAME = re.compile(
    r'(?i)[<>:"|?*\\]|[. ](/|$)|(^|/)(con|conin\$|conout\$|prn|aux|nul|(com|lpt)[1-9¹²³]) *([./]|$)'
)
"""Matches a path that Windows refuses, or takes for a drive, a device or another file."""


def allow_open_files() -> None:
    """Raise the limit on open files: it often starts at 1,024, and each seat needs a few."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = _OPEN_FILES if hard == resource.RLIM_INFINITY else min(_OPEN_FILES, hard)
        if 0 <= soft < wanted:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def check_windows_paths(paths: list[str]) -> None:
    """Refuse relative paths with slashes that Windows could not store as that many files."""
    seen: dict[str, str] = {}
    for path in paths:
        if _NOT_A_WINDOWS_NAME.search(path):
            message = f"Windows cannot hold a file named {path[:200]!r}. Rename it, or use WSL."
            raise LeitaiError("BAD_FILE_NAME", message)
        if (other := seen.setdefault(path.lower(), path)) != path:
            message = f"{other!r} and {path!r} are one file to Windows. Rename one, or use WSL."
            raise LeitaiError("BAD_FILE_NAME", message)


if sys.platform == "win32":
    import _winapi
    import msvcrt
    import stat

    _LOCKED_BYTE = 2**31 - 2
    """Nobody else can read a locked byte, so this one is past the end of the file."""
    _BUSY_SECONDS = 5

    check_paths = check_windows_paths

    def try_lock(file: IO[bytes]) -> bool:
        """Lock a file until it is closed, unless another has it locked. Its position may move."""
        os.lseek(file.fileno(), _LOCKED_BYTE, os.SEEK_SET)
        try:
            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        except PermissionError:
            return False
        return True

    def replace(source: Path, target: Path) -> None:
        """Rename atomically. Windows refuses while a reader or a virus scanner has either open."""
        give_up_at = time.monotonic() + _BUSY_SECONDS
        while True:
            try:
                source.replace(target)
                return
            except PermissionError:
                if time.monotonic() > give_up_at:
                    raise
                time.sleep(0.02)

    def publish(draft: Path, target: Path) -> None:
        """Give a file a name, or raise `FileExistsError`. It may or may not keep its old one."""
        draft.rename(target)

    def link(target: Path, path: Path) -> None:
        """Make `path` lead to `target`, or raise `OSError` if the drive has no such links.

        A symbolic link takes a privilege here, so this makes a junction or a hard link.
        """
        target = (path.parent / target).resolve()
        if target.is_dir():
            try:
                _winapi.CreateJunction(str(target), str(path))
            except OSError as error:
                # It makes a folder first, and leaves that behind.
                if not isinstance(error, FileExistsError) and path.is_dir():
                    path.rmdir()
                raise
        elif os.access(target, os.W_OK):
            path.hardlink_to(target)
        else:
            raise PermissionError("A hard link to a read-only file could not be deleted")

    def is_link(path: Path) -> bool:
        """Say whether it is a symbolic link or a junction."""
        return path.is_symlink() or path.lstat().st_reparse_tag == stat.IO_REPARSE_TAG_MOUNT_POINT

else:
    import fcntl

    def check_paths(paths: list[str]) -> None:
        """Unix can store any path that an archive may hold."""

    def try_lock(file: IO[bytes]) -> bool:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        return True

    def replace(source: Path, target: Path) -> None:
        source.replace(target)

    def publish(draft: Path, target: Path) -> None:
        target.hardlink_to(draft)

    def link(target: Path, path: Path) -> None:
        path.symlink_to(target)

    def is_link(path: Path) -> bool:
        return path.is_symlink()

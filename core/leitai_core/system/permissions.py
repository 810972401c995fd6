"""Keeps files from other users: by their modes on Unix, and by access control lists on Windows."""

import contextlib
import os
import sys
from pathlib import Path

if sys.platform == "win32":
    from leitai_core.system import _windows

    HOW_TO_MAKE_PRIVATE = "Delete it, and Leitai will make a private one"

    def create_file(path: Path, mode: int) -> None:
        """Create an empty file. Of a Unix `mode`, Windows heeds only whether it is owner-only."""
        if mode & 0o077:
            path.touch(exist_ok=False)
        else:
            _windows.create_private_file(path)

    def make_private_folder(folder: Path) -> None:
        """Create an owner-only folder. An existing one is left as it is: it may hold other data."""
        if not folder.is_dir():
            folder.parent.mkdir(parents=True, exist_ok=True)
            with contextlib.suppress(FileExistsError):
                _windows.create_private_folder(folder)

    def is_private(path: Path) -> bool:
        """Say whether this user owns it, and no other can reach it but an administrator."""
        return has_trusted_owner(path) and _windows.admits_only_trusted(path.resolve())

    def has_trusted_owner(path: Path) -> bool:
        """Say whether it belongs to this user or an administrator. So must a link's target."""
        return all(map(_windows.has_trusted_owner, {path, path.resolve()}))

else:
    HOW_TO_MAKE_PRIVATE = "Run chmod 700 on it"

    def create_file(path: Path, mode: int) -> None:
        path.touch(mode, exist_ok=False)

    def make_private_folder(folder: Path) -> None:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)

    def is_private(path: Path) -> bool:
        status = path.stat()
        return status.st_uid == os.geteuid() and not status.st_mode & 0o077

    def has_trusted_owner(path: Path) -> bool:
        return {path.lstat().st_uid, path.stat().st_uid} <= {os.geteuid(), 0}

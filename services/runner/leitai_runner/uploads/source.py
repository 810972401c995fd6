"""Reads an uploaded archive, repairs scripts saved on other systems, and writes the files out."""

import atexit
import codecs
import functools
import os
import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path, PurePosixPath

from leitai_core.archives import ARCHIVES, BOT_MAX_BYTES, BOT_MAX_FILES, read_archive
from leitai_core.errors import LeitaiError
from leitai_core.rejection import RejectionError
from leitai_core.system.files import check_paths
from leitai_runner.bots.bot_toml import bad_bot

_NPM_LOCKS = {"package-lock.json", "npm-shrinkwrap.json", "node_modules/.package-lock.json"}
"""Left out, since with a lock file npm goes to the network for packages that are already there."""
VENDORED_CRATE = ".cargo-checksum.json"
"""Marks a crate that `cargo vendor` copied. Cargo refuses it if any file is changed or missing."""
_MAKEFILES = {"makefile", "gnumakefile"}
# ELF, Mach-O, Mach-O for several processors, and PE.
_COMPILED = (b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"MZ\x90\x00")
_LONG_AGO = (946_684_800, 946_684_800)


def read_source(archive: bytes) -> dict[str, bytes]:
    try:
        files = read_archive(archive, BOT_MAX_FILES, BOT_MAX_BYTES)
    except LeitaiError as error:
        cause, _, remedy = error.message.rpartition(". ")
        raise RejectionError(error.code, f"{cause}.", remedy) from None
    return repaired(files)


def repaired(files: Mapping[str, bytes]) -> dict[str, bytes]:
    """Return the files as a ladder reads them from an upload."""
    crates = tuple(
        path.removesuffix(VENDORED_CRATE) for path in files if path.endswith(f"/{VENDORED_CRATE}")
    )
    return {
        path: data if path.startswith(crates) else _repair_script(PurePosixPath(path), data)
        for path, data in files.items()
        if path not in _NPM_LOCKS
    }


def _repair_script(path: PurePosixPath, data: bytes) -> bytes:
    text = data.removeprefix(codecs.BOM_UTF8)
    is_shell = path.suffix.lower() == ".sh"
    is_script = is_shell or text.startswith(b"#!") or path.name.lower() in _MAKEFILES
    # A script may have an archive at its end.
    if not is_script or b"\0" in text:
        return data
    text = text.replace(b"\r\n", b"\n")
    return b"#!/bin/sh\n" + text if is_shell and not text.startswith(b"#!") else text


def write_files(files: Mapping[str, bytes], folder: Path) -> None:
    """Write files for a sandbox's user to read. All are executable, since zips lose that bit."""
    check_paths(list(files))
    for parent in sorted({each for path in [*files, "-"] for each in Path(path).parents}):
        (folder / parent).mkdir(exist_ok=True)
        (folder / parent).chmod(0o755)
    for path, data in files.items():
        (folder / path).write_bytes(data)
        (folder / path).chmod(0o755)
        if data.startswith(_COMPILED):
            # Backdate it, or make would keep what was compiled for the author's own computer.
            os.utime(folder / path, _LONG_AGO)


@functools.cache
def unpack_locally(archive: Path) -> tuple[Path, dict[str, bytes]]:
    """Unpack a bot for playing without a sandbox, and return its folder and its files.

    The folder is named after the archive, and lasts as long as this process.
    """
    if archive.stat().st_size > BOT_MAX_BYTES:
        raise bad_bot(
            f"{archive} is over {BOT_MAX_BYTES >> 20} MiB. Unpack it, and name the folder."
        )
    files = read_source(archive.read_bytes())
    scratch = tempfile.mkdtemp(prefix="leitai-")
    atexit.register(shutil.rmtree, scratch, ignore_errors=True)
    suffix = next((each for each in ARCHIVES if archive.name.lower().endswith(each)), "")
    folder = Path(scratch, archive.name[: len(archive.name) - len(suffix)].strip(".") or "bot")
    write_files(files, folder)
    return folder, files

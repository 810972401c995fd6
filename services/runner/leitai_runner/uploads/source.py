"""A bot's files, with what packing them on another system has done to them undone."""

import codecs
import os
from collections.abc import Mapping
from pathlib import Path, PurePosixPath

from leitai_core.archives import BOT_MAX_BYTES, BOT_MAX_FILES, read_archive
from leitai_core.errors import LeitaiError
from leitai_runner.bots.rejection import RejectionError

_NPM_LOCKS = {"package-lock.json", "npm-shrinkwrap.json", "node_modules/.package-lock.json"}
"""With one, npm would go to the network for packages that are already there."""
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
    crates = tuple(
        path.removesuffix(VENDORED_CRATE) for path in files if path.endswith(f"/{VENDORED_CRATE}")
    )
    return {
        path: data if path.startswith(crates) else _mended(PurePosixPath(path), data)
        for path, data in files.items()
        if path not in _NPM_LOCKS
    }


def _mended(path: PurePosixPath, data: bytes) -> bytes:
    text = data.removeprefix(codecs.BOM_UTF8)
    is_shell = path.suffix.lower() == ".sh"
    is_script = is_shell or text.startswith(b"#!") or path.name.lower() in _MAKEFILES
    # A script may have an archive at its end.
    if not is_script or b"\0" in text:
        return data
    text = text.replace(b"\r\n", b"\n")
    return b"#!/bin/sh\n" + text if is_shell and not text.startswith(b"#!") else text


def lay_out(files: Mapping[str, bytes], folder: Path) -> None:
    """For a sandbox's user to read. Every file can be run, since zips lose that bit."""
    for parent in sorted({each for path in [*files, "-"] for each in Path(path).parents}):
        (folder / parent).mkdir(exist_ok=True)
        (folder / parent).chmod(0o755)
    for path, data in files.items():
        (folder / path).write_bytes(data)
        (folder / path).chmod(0o755)
        if data.startswith(_COMPILED):
            # Or make would keep what was compiled for the author's own computer.
            os.utime(folder / path, _LONG_AGO)

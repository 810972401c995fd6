"""Caches compiled WebAssembly on disk, so that it is compiled only once."""

import contextlib
import logging
import os
from pathlib import Path

import wasmtime
from wasmtime import component as wit

from leitai_core.digests import digest_of
from leitai_core.files import PRIVATE, write_atomic

_log = logging.getLogger(__name__)


def compile_cached(
    engine: wasmtime.Engine, wasm: bytes, folder: Path, settings: str
) -> wit.Component:
    """Compile `wasm`, or load the code cached for the same bytes and `settings`."""
    if not is_safe_for_code(folder):
        _log.warning("not using the cache %s: make it private to its owner (chmod 700)", folder)
        return wit.Component(engine, wasm)

    path = folder / digest_of(settings.encode() + wasm).removeprefix("sha256:")
    with contextlib.suppress(FileNotFoundError, wasmtime.WasmtimeError):
        checksum, _, code = path.read_bytes().partition(b"\n")
        if checksum == digest_of(code).encode():
            return wit.Component.deserialize(engine, code)

    compiled = wit.Component(engine, wasm)
    code = bytes(compiled.serialize())
    write_atomic(path, digest_of(code).encode() + b"\n" + code, PRIVATE)
    return compiled


def is_safe_for_code(folder: Path) -> bool:
    """Create the folder if need be, and say whether only this user can reach it.

    Compiled code is native, and no signature covers it: who can write it can run anything.
    """
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    status = folder.stat()
    return status.st_uid == os.geteuid() and not status.st_mode & 0o077

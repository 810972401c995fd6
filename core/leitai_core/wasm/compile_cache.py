"""Caches compiled WebAssembly on disk, so that an engine is compiled only once."""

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
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    status = folder.stat()
    # The files are native code that no signature covers: who can write them can run anything.
    if status.st_uid != os.geteuid() or status.st_mode & 0o077:
        _log.warning("not using the cache %s: make it private to its owner (chmod 700)", folder)
        return wit.Component(engine, wasm)

    path = folder / digest_of(settings.encode() + wasm).removeprefix("sha256:")
    with contextlib.suppress(FileNotFoundError, wasmtime.WasmtimeError):
        checksum, _, code = path.read_bytes().partition(b"\n")
        if checksum == digest_of(code).encode():
            return wit.Component.deserialize(engine, code)

    component = wit.Component(engine, wasm)
    code = bytes(component.serialize())
    write_atomic(path, digest_of(code).encode() + b"\n" + code, PRIVATE)
    return component

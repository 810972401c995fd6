"""Caches compiled WebAssembly on disk, so that it is compiled only once."""

import contextlib
import logging
from pathlib import Path

import wasmtime
from wasmtime import component as wit

from leitai_core.digests import digest_of
from leitai_core.files import PRIVATE, write_atomic
from leitai_core.system.permissions import HOW_TO_MAKE_PRIVATE, is_private, make_private_folder

_log = logging.getLogger(__name__)


def compile_cached(
    engine: wasmtime.Engine, wasm: bytes, folder: Path, settings: str
) -> wit.Component:
    """Compile `wasm`, or load the code cached for the same bytes and `settings`."""
    if not is_safe_for_code(folder):
        _log.warning("not using the cache %s: it is not private. %s", folder, HOW_TO_MAKE_PRIVATE)
        return wit.Component(engine, wasm)

    path = folder / digest_of(settings.encode() + wasm).removeprefix("sha256:")
    with contextlib.suppress(OSError, wasmtime.WasmtimeError):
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
    make_private_folder(folder)
    return is_private(folder)

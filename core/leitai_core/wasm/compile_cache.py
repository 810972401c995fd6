"""Caches compiled WebAssembly on disk, so that it is compiled only once."""

import contextlib
import logging
from pathlib import Path
from typing import TypeVar

import wasmtime
from wasmtime import component as wit

from leitai_core.digests import digest_of
from leitai_core.files import PRIVATE, write_atomic
from leitai_core.system.permissions import HOW_TO_MAKE_PRIVATE, is_private, make_private_folder

_Code = TypeVar("_Code", wit.Component, wasmtime.Module)
_log = logging.getLogger(__name__)


def compile_cached(
    engine: wasmtime.Engine, wasm: bytes, folder: Path, settings: str, kind: type[_Code]
) -> _Code:
    """Compile `wasm`, or load the code cached for the same bytes and `settings`."""
    file = cache_file(folder, wasm, settings)
    return compile_through(engine, wasm, file, kind) if file else kind(engine, wasm)


def cache_file(folder: Path, wasm: bytes, settings: str) -> Path | None:
    """Return where the code belongs, or None if the folder is not safe to keep it in."""
    if not is_safe_for_code(folder):
        _log.warning("not using the cache %s: it is not private. %s", folder, HOW_TO_MAKE_PRIVATE)
        return None
    return folder / digest_of(settings.encode() + wasm).removeprefix("sha256:")


def compile_through(engine: wasmtime.Engine, wasm: bytes, file: Path, kind: type[_Code]) -> _Code:
    """Load the code in `file`, or else compile `wasm` and save its code there."""
    if compiled := read_code(engine, file, kind):
        return compiled
    compiled = kind(engine, wasm)
    code = bytes(compiled.serialize())
    write_atomic(file, digest_of(code).encode() + b"\n" + code, PRIVATE)
    return compiled


def read_code(engine: wasmtime.Engine, file: Path, kind: type[_Code]) -> _Code | None:
    """Return None if the file is missing or damaged, or was compiled for another processor."""
    with contextlib.suppress(OSError, wasmtime.WasmtimeError):
        checksum, _, code = file.read_bytes().partition(b"\n")
        if checksum == digest_of(code).encode():
            return kind.deserialize(engine, code)
    return None


def is_safe_for_code(folder: Path) -> bool:
    """Create the folder if need be, and say whether only this user can reach it.

    Compiled code is native, and no signature covers it: who can write it can run anything.
    """
    make_private_folder(folder)
    return is_private(folder)

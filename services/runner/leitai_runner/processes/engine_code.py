"""Compiles a game's engine before its bots start, so that none pays for that when it simulates."""

import asyncio
import contextlib
import dataclasses
import functools
import threading
from pathlib import Path

from leitai_core.local import home
from leitai_core.simulation.loading import declared_model, engine_file
from leitai_runner.bots.program import Program

_compiling = threading.Lock()


async def with_engine_code(program: Program) -> Program:
    if not (program.is_python or program.speaks_json):
        return program
    declared = declared_model(program.release)
    if declared is None or declared.get("source"):
        return program
    file = engine_file(program.release)

    def find() -> Path | None:
        with _compiling:
            return _compiled(file, file.stat().st_mtime_ns, home.cache_folder())

    code = await asyncio.to_thread(find)
    return dataclasses.replace(program, engine_code=code if code and code.exists() else None)


def save_engine_code(engine: Path, code: Path) -> None:
    """Make the file `code` hold the engine, compiled for this machine, unless it does already."""
    # Imported only now, so that the SDK can load meanwhile.
    import wasmtime
    from wasmtime.component import Component

    from leitai_core.wasm.c_api import new_engine
    from leitai_core.wasm.compile_cache import compile_through
    from leitai_core.wasm.runtime import config

    # The cartridge host is the one to report an engine that does not compile.
    with contextlib.suppress(wasmtime.WasmtimeError):
        compile_through(new_engine(config()), engine.read_bytes(), code, Component)
        # Root's sandboxes run as another user. It is the folder that keeps others from writing.
        code.chmod(0o644)


@functools.lru_cache(64)
def _compiled(engine: Path, modified: int, cache: Path) -> Path | None:
    """Use the file in which a cartridge host on this machine caches the same engine."""
    from leitai_core.wasm.compile_cache import cache_file
    from leitai_core.wasm.runtime import fingerprint

    if code := cache_file(cache, engine.read_bytes(), fingerprint()):
        save_engine_code(engine, code)
    return code

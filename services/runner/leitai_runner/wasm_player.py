"""Runs a `.wasm` bot on the wall clock, as an ordinary program on standard input and output.

Run as `python -m leitai_runner.wasm_player FILE [ARGUMENT...]`. A module that is named by a
relative path can read the working folder, which is the bot's own.
"""

import asyncio
import os
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import wasmtime

from leitai_core.errors import LeitaiError
from leitai_core.system.wasm import new_config
from leitai_core.wasm.c_api import allow_deep_stack
from leitai_runner.metered.cache import Cache
from leitai_runner.metered.machine.engine import (
    PROGRAM_NAME,
    STACK_BYTES,
    THREAD_BYTES,
    cause,
    fingerprint,
    new_module,
)
from leitai_runner.metered.messages import StopError
from leitai_runner.processes.environment import WASM_CACHE


def play(file: Path, arguments: list[str]) -> int:
    config = new_config()
    allow_deep_stack(config, STACK_BYTES)
    engine, wasi = wasmtime.Engine(config), wasmtime.WasiConfig()
    wasi.argv = [PROGRAM_NAME, *arguments]
    wasi.inherit_stdin()
    wasi.inherit_stdout()
    wasi.inherit_stderr()
    if not file.is_absolute():
        wasi.preopen_dir(".", "/", fs_mutable=False)
    store, linker = wasmtime.Store(engine), wasmtime.Linker(engine)
    store.set_wasi(wasi)
    linker.define_wasi()
    try:
        linker.define_module(store, "", _compile(engine, file.read_bytes()))
        linker.get_default(store, "")(store)
    except wasmtime.ExitTrap as exited:
        return exited.code
    except (wasmtime.Trap, wasmtime.WasmtimeError, OSError, LeitaiError, StopError) as error:
        print(f"error: {file.name}: {cause(error)}", file=sys.stderr, flush=True)
        return 1
    return 0


def _compile(engine: wasmtime.Engine, wasm: bytes) -> wasmtime.Module:
    if not (cache := os.environ.get(WASM_CACHE)):
        return new_module(engine, wasm)

    async def fill(folder: Path) -> None:
        (folder / "code").write_bytes(new_module(engine, wasm).serialize())

    entry = asyncio.run(Cache(Path(cache)).get(fingerprint(engine) + wasm, fill))
    return wasmtime.Module.deserialize(engine, (entry / "code").read_bytes())


if __name__ == "__main__":
    threading.stack_size(THREAD_BYTES)
    sys.exit(ThreadPoolExecutor(1).submit(play, Path(sys.argv[1]), sys.argv[2:]).result())

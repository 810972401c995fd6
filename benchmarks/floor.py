"""Times a bare WebAssembly call and a bare gRPC round trip, as a baseline for `tick_rate`.

A two-seat tick needs two of each, and their total is called the floor. This uses wasmtime and gRPC
as their documentation does, and none of Leitai's code.
"""

import asyncio
import sys
import time
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Any

import grpc
import uvloop
import wasmtime
from wasmtime import component as wit

from leitai_core.system.wasm import new_config

MESSAGE = "x" * 2000
REPEATS = 2000
ECHO = """
(component
  (core module $m
    (memory (export "memory") 17)
    (func (export "realloc") (param i32 i32 i32 i32) (result i32) (i32.const 1024))
    (func (export "invoke") (param i32 i32 i32 i32) (result i32)
      (i32.store (i32.const 4) (local.get 2))
      (i32.store (i32.const 8) (local.get 3))
      (i32.const 0)))
  (core instance $i (instantiate $m))
  (type $class (enum "caller-input" "internal"))
  (type $error (record (field "code" string) (field "class" $class) (field "message" string)))
  (func $invoke (param "function" string) (param "input" string)
    (result (result string (error $error)))
    (canon lift (core func $i "invoke")
      (memory (core memory $i "memory")) (realloc (core func $i "realloc"))))
  (instance $functions
    (export "error-class" (type $class))
    (export "plugin-error" (type $error))
    (export "invoke" (func $invoke)))
  (export "orion:plugin/functions@1.0.0" (instance $functions)))
"""


def call_seconds() -> float:
    """Time a fresh store, an instance and a call that echoes 2 KB."""
    config = new_config()
    config.epoch_interruption = True
    engine = wasmtime.Engine(config)
    component, linker = wit.Component(engine, ECHO), wit.Linker(engine)
    interface = component.get_export_index("orion:plugin/functions@1.0.0")
    index = component.get_export_index("invoke", interface)
    assert index is not None
    began = time.perf_counter()
    for _ in range(REPEATS):
        with wasmtime.Store(engine) as store:
            store.set_limits(memory_size=64 << 20)
            store.set_epoch_deadline(1)
            invoke = linker.instantiate(store, component).get_func(store, index)
            assert invoke is not None
            invoke(store, "echo", MESSAGE)
    return (time.perf_counter() - began) / REPEATS


def round_trip_seconds(client: str = __name__) -> float:
    """Time 2 KB to another process and back, on an open stream, with uvloop at both ends."""
    return uvloop.run(_serve(client))


async def _serve(client: str) -> float:
    measured: asyncio.Future[float] = asyncio.get_running_loop().create_future()

    async def exchange(requests: AsyncIterator[bytes], context: Any) -> None:
        message = MESSAGE.encode()
        began = time.perf_counter()
        for _ in range(REPEATS):
            await context.write(message)
            await context.read()
        measured.set_result((time.perf_counter() - began) / REPEATS)

    server = grpc.aio.server()
    handlers: dict[str, Any] = {"Echo": grpc.stream_stream_rpc_method_handler(exchange)}
    server.add_generic_rpc_handlers([grpc.method_handlers_generic_handler("Floor", handlers)])
    port = server.add_insecure_port("127.0.0.1:0")
    await server.start()
    command = sys.executable, "-m", client, f"127.0.0.1:{port}"
    process = await asyncio.create_subprocess_exec(*command, cwd=Path(__file__).parents[1])
    await process.wait()
    await server.stop(None)
    return measured.result()


async def _echo(address: str) -> None:
    async with grpc.aio.insecure_channel(address) as channel:
        call: Any = channel.stream_stream("/Floor/Echo")()
        while (message := await call.read()) is not grpc.aio.EOF:
            await call.write(message)


if __name__ == "__main__":
    uvloop.run(_echo(sys.argv[1]))

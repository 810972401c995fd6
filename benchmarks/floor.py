"""The floor of a two-seat tick: two bare cartridge calls, and a bare round trip for each seat.

It uses wasmtime and gRPC as their documentation does, and none of Leitai.
"""

import asyncio
import sys
import time
from collections.abc import AsyncIterator
from typing import Any

import grpc
import uvloop
import wasmtime
from wasmtime import component as wit

_MESSAGE = "x" * 2000
_REPEATS = 2000
_ECHO = """
(component
  (core module $m
    (memory (export "memory") 17)
    (func (export "realloc") (param i32 i32 i32 i32) (result i32) (i32.const 1024))
    (func (export "invoke") (param i32 i32 i32 i32) (result i32)
      (i32.store (i32.const 4) (local.get 2))
      (i32.store (i32.const 8) (local.get 3))
      (i32.const 0)))
  (core instance $i (instantiate $m))
  (func (export "invoke") (param "function" string) (param "input" string)
    (result (result string (error u32)))
    (canon lift (core func $i "invoke")
      (memory (core memory $i "memory")) (realloc (core func $i "realloc")))))
"""


def call_seconds() -> float:
    """A fresh store, an instance and a call that echoes 2 KB."""
    config = wasmtime.Config()
    config.epoch_interruption = True
    engine = wasmtime.Engine(config)
    component, linker = wit.Component(engine, _ECHO), wit.Linker(engine)
    index = component.get_export_index("invoke")
    assert index is not None
    began = time.perf_counter()
    for _ in range(_REPEATS):
        with wasmtime.Store(engine) as store:
            store.set_limits(memory_size=64 << 20)
            store.set_epoch_deadline(1)
            invoke = linker.instantiate(store, component).get_func(store, index)
            assert invoke is not None
            invoke(store, "echo", _MESSAGE)
    return (time.perf_counter() - began) / _REPEATS


def round_trip_seconds() -> float:
    """2 KB to another process and back, on an open stream, with uvloop at both ends."""
    return uvloop.run(_serve())


async def _serve() -> float:
    measured: asyncio.Future[float] = asyncio.get_running_loop().create_future()

    async def exchange(requests: AsyncIterator[bytes], context: Any) -> None:
        message = _MESSAGE.encode()
        began = time.perf_counter()
        for _ in range(_REPEATS):
            await context.write(message)
            await context.read()
        measured.set_result((time.perf_counter() - began) / _REPEATS)

    server = grpc.aio.server()
    handlers: dict[str, Any] = {"Echo": grpc.stream_stream_rpc_method_handler(exchange)}
    server.add_generic_rpc_handlers([grpc.method_handlers_generic_handler("Floor", handlers)])
    port = server.add_insecure_port("127.0.0.1:0")
    await server.start()
    client = await asyncio.create_subprocess_exec(sys.executable, __file__, f"127.0.0.1:{port}")
    await client.wait()
    await server.stop(None)
    return measured.result()


async def _echo(address: str) -> None:
    async with grpc.aio.insecure_channel(address) as channel:
        call: Any = channel.stream_stream("/Floor/Echo")()
        while (message := await call.read()) is not grpc.aio.EOF:
            await call.write(message)


if __name__ == "__main__":
    uvloop.run(_echo(sys.argv[1]))

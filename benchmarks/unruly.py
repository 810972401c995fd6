"""What an unruly remote client costs the other seat of a real-time match, and the host's memory.

python -m benchmarks.unruly [--seconds N]
"""

import argparse
import asyncio
import contextlib
import json
import re
import tempfile
from collections.abc import Awaitable, Callable
from itertools import pairwise
from pathlib import Path

import psutil
from websockets import ConnectionClosed, Frame, Opcode
from websockets.asyncio.client import ClientConnection, connect

from benchmarks.command import LEITAI

_TICK_MS = 200
_CLOCK = """import time
from leitai import Bot
class Clock(Bot):
    def on_tick(self, g):
        print(time.monotonic())
"""


async def behaves(socket: ClientConnection) -> None:
    async for text in socket:
        if "tick" in (seen := json.loads(text)):
            await socket.send(json.dumps({"t": "act", "tick": seen["tick"]}))


async def floods_with_small_actions(socket: ClientConnection) -> None:
    await _flood(socket, '{"t":"act","tick":0}')


async def floods_with_large_actions(socket: ClientConnection) -> None:
    await _flood(socket, json.dumps({"t": "act", "tick": 0, "actions": [[0]] * 200_000}))


async def answers_with_a_mebibyte(socket: ClientConnection) -> None:
    orders = json.dumps([{}] * 250_000)
    async for text in socket:
        if "tick" in (seen := json.loads(text)):
            await socket.send(f'{{"t":"act","tick":{seen["tick"]},"actions":{orders}}}')


async def never_reads(socket: ClientConnection) -> None:
    socket.transport.pause_reading()


async def sends_half_a_message(socket: ClientConnection) -> None:
    socket.transport.write(Frame(Opcode.TEXT, b"x" * 1000).serialize(mask=True)[:500])


async def _flood(socket: ClientConnection, message: str) -> None:
    while True:
        await socket.send(message)
        await asyncio.sleep(0)


async def measure(client: Callable[[ClientConnection], Awaitable[None]], seconds: int) -> str:
    with tempfile.TemporaryDirectory() as folder:
        await asyncio.to_thread(Path(folder, "clock.py").write_text, _CLOCK)
        limits = "--realtime", f"--max-turns={seconds * 1000 // _TICK_MS}", "--logs=.", "--json"
        command = *LEITAI, "play", "skirmish", "clock.py", "remote"
        pipe = asyncio.subprocess.PIPE
        host = await asyncio.create_subprocess_exec(
            *command, *limits, cwd=folder, stdout=pipe, stderr=pipe
        )
        assert host.stderr
        while not (url := re.search(r"ws://\S+", (await host.stderr.readuntil()).decode())):
            pass
        socket = await connect(url[0], proxy=None)
        await socket.send('{"t":"ready"}')

        async def play() -> None:
            with contextlib.suppress(ConnectionClosed):
                await client(socket)

        playing, ending = asyncio.create_task(play()), asyncio.create_task(host.communicate())
        peak = 0
        while not (await asyncio.wait([ending], timeout=0.1))[0]:
            with contextlib.suppress(psutil.NoSuchProcess):
                peak = max(peak, psutil.Process(host.pid).memory_info().rss)
        playing.cancel()
        socket.transport.abort()
        log = await asyncio.to_thread(Path(folder, "seat-0.log").read_text)
    worst = max(abs((b - a) * 1000 - _TICK_MS) for a, b in pairwise(map(float, log.split())))
    strikes = json.loads(ending.result()[0])["seats"][0]["strikes"]
    return f"| {client.__name__.replace('_', ' ')} | {worst:.0f} | {strikes} | {peak >> 20} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=10)
    seconds = parser.parse_args().seconds
    print("| the remote client | other seat's worst tick, ms off | its strikes | host's MiB |")
    print("| --- | --- | --- | --- |")
    floods = floods_with_small_actions, floods_with_large_actions, answers_with_a_mebibyte
    for client in (behaves, *floods, never_reads, sends_half_a_message):
        print(asyncio.run(measure(client, seconds)), flush=True)


if __name__ == "__main__":
    main()

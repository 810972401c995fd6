"""Windows' `Spawner`: each bot is in a job object, and its supervisor is a thread."""

import asyncio
import contextlib
import os
import socket
import subprocess
import sys
import threading
from collections.abc import Callable, Mapping
from pathlib import Path

from leitai_core.bot_log import keep
from leitai_core.system import commands
from leitai_core.system.cpu_wait import estimate_wait
from leitai_core.system.launch import CANNOT_RUN, Launch
from leitai_core.system.processes import ProcessTree

assert sys.platform == "win32"

_DRAIN_SECONDS = 2
_LOG_BYTES_A_SECOND = 32 << 20
"""The log is written in the referee's process, so a flood is slowed down."""


class Spawner:
    def __init__(self) -> None:
        self._supervisors: list[threading.Thread] = []

    def warm_up(self, module: str | None, variables: Callable[[], Mapping[str, str]]) -> None:
        """Nothing can be loaded ahead of time, since Windows cannot fork."""

    async def spawn(self, launch: Launch, control: socket.socket, log: int) -> None:
        arguments = launch, control.dup(), os.dup(log)
        supervisor = threading.Thread(target=_supervise, args=arguments, daemon=True)
        supervisor.start()
        self._supervisors = [*filter(threading.Thread.is_alive, self._supervisors), supervisor]

    async def close(self) -> None:
        for supervisor in self._supervisors:
            await asyncio.shield(asyncio.to_thread(supervisor.join))


def _supervise(launch: Launch, control: socket.socket, log: int) -> None:
    with control, contextlib.suppress(ConnectionError):
        try:
            code, cpu_ms, peak_bytes = _run(launch, control, log)
            control.sendall(f"exit {code} {cpu_ms} {peak_bytes}\n".encode())
        finally:
            # Closing would not tell the runner, since `_serve` has a copy of the socket.
            with contextlib.suppress(OSError):
                control.shutdown(socket.SHUT_WR)


def _run(launch: Launch, control: socket.socket, log: int) -> tuple[int, int, int]:
    reading, writing = os.pipe()
    draining = threading.Thread(target=_drain, args=[reading, log], daemon=True)
    draining.start()
    ended = CANNOT_RUN, 0, 0
    if bot := _start(launch, writing):
        threading.Thread(target=_serve, args=[control.dup(), bot], daemon=True).start()
        code = bot.wait()
        bot.kill()
        ended = code, *bot.usage()
    draining.join(_DRAIN_SECONDS)
    return ended


def _start(launch: Launch, output: int) -> ProcessTree | None:
    """Start the bot, or else write why not. Either way, close `output`."""
    bridge, own = launch.command[: launch.own_command_at], launch.command[launch.own_command_at :]
    try:
        own = commands.resolve(own, launch.folder or Path(), launch.variables.get("PATH"))
        return ProcessTree(
            [*bridge, *own],
            env=launch.variables,
            cwd=launch.folder,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        )
    except OSError as error:
        why = f"Cannot run {error.filename or own[0]}: {error.strerror}.\n"
        os.write(output, why.encode(errors="replace"))
        return None
    finally:
        os.close(output)


def _drain(pipe: int, log: int) -> None:
    with open(pipe, "rb", buffering=0) as output:
        keep(iter(lambda: output.read(1 << 16), b""), log, _LOG_BYTES_A_SECOND)


def _serve(control: socket.socket, bot: ProcessTree) -> None:
    """Act on the runner's lines until it closes the socket, and then kill the bot."""
    with control, control.makefile("rb") as lines, contextlib.suppress(ConnectionError):
        for line in lines:
            if line in (b"pause\n", b"resume\n"):
                bot.set_paused(line == b"pause\n")
                control.sendall(b"done\n")
            else:
                since, answered_at = map(float, line.split())
                seconds = 0 if answered_at else estimate_wait(since, bot.pids)
                control.sendall(f"estimate {seconds}\n".encode())
    bot.kill()

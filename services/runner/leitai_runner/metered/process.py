"""The runner's handle on one worker process."""

import asyncio
import contextlib
import json
import os
import sys
import tempfile
from collections.abc import AsyncIterator, Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Protocol

import msgspec

from leitai_core.errors import Blame, LeitaiError
from leitai_core.system.channel import new_channel
from leitai_core.system.cores import pin
from leitai_core.system.processes import (
    KILLED_FROM_OUTSIDE,
    STARTUP_VARIABLES,
    ProcessTree,
    inheritable,
)
from leitai_runner.metered.messages import LENGTH, Call, Compile, Load, Report, framed
from leitai_runner.sandbox.plan import Plan

_WORKER = "leitai_runner.metered.worker"
_MAX_REPORT_BYTES = 4 << 20
_decode = msgspec.msgpack.Decoder(Report).decode


class Open(Protocol):
    def __call__(self, path: Path, mode: str = "rb") -> int:
        """Open a file that the worker will inherit, and return its number there."""


@dataclass(frozen=True)
class Placement:
    """Where workers run."""

    sandbox: Plan | None = None
    cores: Sequence[int] = ()
    """Those that they may use, so that they keep off the cores of bots on the wall clock."""


class WorkerCrashedError(Exception):
    """A confined worker died by itself, which only its bot can have caused."""


class WorkerProcess:
    def __init__(
        self,
        process: ProcessTree,
        reader: asyncio.StreamReader,
        writer: asyncio.StreamWriter,
        errors: IO[bytes],
    ) -> None:
        self._errors = errors
        self._process = process
        self._reader = reader
        self._writer = writer
        self._is_confined = False

    async def call(self, call: Call) -> Report:
        if not self._writer.is_closing():
            self._writer.write(framed(call))
        return await self.receive()

    async def receive(self) -> Report:
        # Not awaited at the start, so that several workers can start at once.
        if not self._is_confined:
            try:
                await self._receive()
            except WorkerCrashedError as error:
                raise _failure(f"it did not start ({error})") from None
            self._is_confined = True
        if (report := await self._receive()).fault:
            raise _failure(report.fault)
        return report

    async def _receive(self) -> Report:
        try:
            [length] = LENGTH.unpack(await self._reader.readexactly(LENGTH.size))
            if length > _MAX_REPORT_BYTES:
                raise ValueError
            return _decode(await self._reader.readexactly(length))
        except ValueError:
            raise WorkerCrashedError("it sent a report that cannot be read") from None
        except (asyncio.IncompleteReadError, ConnectionError):
            code = await asyncio.to_thread(self._process.wait)
        # bubblewrap reports a signal as a shell does.
        if any(code in (each, 128 - each) for each in KILLED_FROM_OUTSIDE):
            raise _failure("something else killed it, perhaps for lack of memory")
        self._errors.seek(0)
        lines = self._errors.read(1 << 16).decode(errors="replace").splitlines()
        # When Rust aborts, its last line only says how to get a backtrace.
        said = [line for line in lines if not line.startswith("note: ")]
        raise WorkerCrashedError(said[-1][:200] if said else f"it ended with status {code}")


@contextlib.asynccontextmanager
async def start_worker(
    placement: Placement, task: Callable[[Open], Compile | Load]
) -> AsyncIterator[WorkerProcess]:
    """Start a worker on a task, and kill it when the block ends."""
    async with contextlib.AsyncExitStack() as stack:
        errors = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        async with contextlib.AsyncExitStack() as opened:
            reader, writer, theirs = await opened.enter_async_context(new_channel())
            stack.callback(writer.close)
            files = [theirs]

            def open_file(path: Path, mode: str = "rb") -> int:
                files.append(inheritable(opened.enter_context(path.open(mode)).fileno()))
                return files[-1]

            writer.write(framed(task(open_file)))
            process = _spawn(placement, files, errors.fileno())
            stack.push_async_callback(_kill, process)
        yield WorkerProcess(process, reader, writer, errors)


def _spawn(placement: Placement, files: list[int], errors: int) -> ProcessTree:
    module = ["leitai_runner.sandbox.enter", _WORKER] if placement.sandbox else [_WORKER]
    with tempfile.TemporaryFile() as plan:
        plan.write(json.dumps(placement.sandbox).encode())
        plan.seek(0)
        process = ProcessTree(
            [sys.executable, "-P", "-m", *module, *map(str, files)],
            # Other variables may hold a service's secrets.
            env={name: os.environ[name] for name in STARTUP_VARIABLES if name in os.environ},
            stdin=plan,
            stdout=errors,
            stderr=errors,
            files=files,
        )
    if placement.cores:
        pin(process.pid, placement.cores)
    return process


async def _kill(process: ProcessTree) -> None:
    process.kill()
    await asyncio.shield(asyncio.to_thread(process.wait))


def _failure(why: str) -> LeitaiError:
    message = f"A metered bot's process failed, through no fault of the bot: {why}. Try again."
    return LeitaiError("SANDBOX_FAILED", message, Blame.PLATFORM)

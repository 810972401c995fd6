"""The bot or the build in a pod, as the runner holds it. Nothing that a pod sends is trusted."""

import asyncio
import contextlib
import json
import signal
from pathlib import Path

import msgspec

from leitai.v1.referee_pb2 import CpuWait
from leitai_runner.pods import wire
from leitai_runner.pods.pod import Pod
from leitai_runner.processes.bot_process import CpuWaitAnswers, Exit, last_lines
from leitai_runner.processes.log import HEAD_BYTES, TAIL_BYTES, killed_line
from leitai_runner.sandbox.init import FREEZE, MEASURE, SECONDS, THAW
from leitai_runner.sandbox.plan import Ending

_KILL_SECONDS = 30
_MAX_ENDING_BYTES = 4 << 10
_MAX_LOG_BYTES = HEAD_BYTES + TAIL_BYTES + 100
_LOG_REST_SECONDS = 0.02
"""So that a bot that prints a byte at a time costs the runner no more than another."""
_LAST_LOG_SECONDS = 5


class PodProcess:
    def __init__(
        self, pod: Pod, log: Path, address: str = "", ticket: str = "", *, keeps_pod: bool = False
    ) -> None:
        """With `keeps_pod`, there is more to be read from it once the process has exited."""
        self._pod = pod
        self._log = log
        self._keeps_pod = keeps_pod
        self._reader, self._writer = pod.orders
        self._order = THAW
        self._unanswered = 1
        self._is_killed = False
        self._settled = asyncio.Event()
        self._cpu_waits = CpuWaitAnswers()
        log.write_bytes(b"")
        self._write(wire.framed(json.dumps([address, ticket]).encode()))
        self.exited = asyncio.create_task(self._wait())
        """Done once the bot and everything that it started are gone."""

    async def settle(self) -> None:
        """Until it has started, and been paused or resumed as it was told; or else is gone."""
        await self._settled.wait()

    def kill(self) -> None:
        if not self.exited.done() and not self._is_killed:
            self._is_killed = True
            with contextlib.suppress(OSError, RuntimeError):
                self._writer.write_eof()
            stuck = asyncio.get_running_loop().call_later(_KILL_SECONDS, self._pod.hang_up)
            self.exited.add_done_callback(lambda _: stuck.cancel())

    def pause(self) -> None:
        self._tell(FREEZE)

    def resume(self) -> None:
        self._tell(THAW)

    async def cpu_wait(self, since: float) -> CpuWait:
        self._write(MEASURE + SECONDS.pack(since))
        return await self._cpu_waits.next()

    def _tell(self, order: bytes) -> None:
        if order != self._order and not self.exited.done():
            self._order = order
            self._write(order)
            self._unanswered += 1
            self._settled.clear()

    def _write(self, data: bytes) -> None:
        if not self._is_killed and not self._writer.is_closing():
            self._writer.write(data)

    async def _wait(self) -> Exit:
        copying = asyncio.create_task(self._copy_log())
        try:
            ending = await self._follow()
            await asyncio.wait([copying], timeout=_LAST_LOG_SECONDS)
            if copying.done():
                copying.result()
        finally:
            copying.cancel()
            self._cpu_waits.close()
            self._settled.set()
            if not self._keeps_pod:
                self._pod.remove()
        if ending.breach:
            with self._log.open("ab") as log:
                log.write(killed_line(ending.breach))
        return Exit(last_lines=last_lines(self._log), **ending._asdict())

    async def _follow(self) -> Ending:
        has_started = False
        try:
            while (said := await self._reader.readexactly(1)) != wire.ENDED:
                if said == MEASURE:
                    [seconds] = SECONDS.unpack(await self._reader.readexactly(SECONDS.size))
                    self._cpu_waits.give(CpuWait(seconds=seconds))
                    continue
                if not self._unanswered:
                    raise ValueError("an answer to no order")
                has_started |= said == wire.STARTED
                self._unanswered -= 1
                if not self._unanswered:
                    self._settled.set()
            return _ending(await read_message(self._reader, _MAX_ENDING_BYTES))
        except (ValueError, IndexError) as error:
            return Ending(fault=f"its pod sent what cannot be read ({error})")
        except (OSError, EOFError):
            ending = await self._pod.inquest()
        if ending.breach and not has_started:
            return Ending(fault=f"its pod was killed before the bot started: {ending.breach}")
        return ending

    async def _copy_log(self) -> None:
        room = _MAX_LOG_BYTES
        with self._log.open("ab", buffering=0) as log:
            while room and (data := await _some(self._pod.log, room)):
                log.write(data)
                room -= len(data)
                await asyncio.sleep(_LOG_REST_SECONDS)


async def read_message(reader: asyncio.StreamReader, most: int) -> bytes:
    if (size := int.from_bytes(await reader.readexactly(wire.LENGTH_BYTES))) > most:
        raise ValueError(f"a message of {size:,} bytes")
    return await reader.readexactly(size)


async def _some(reader: asyncio.StreamReader, most: int) -> bytes:
    try:
        return await reader.read(most)
    except OSError:
        return b""


def _ending(message: bytes) -> Ending:
    ending = msgspec.json.decode(message, type=Ending)
    usage = (ending.cpu_ms or 0, ending.peak_memory_bytes or 0)
    if not -signal.NSIG < ending.code < 256 or not all(0 <= each < 1 << 53 for each in usage):
        raise ValueError("a number out of range")
    return ending

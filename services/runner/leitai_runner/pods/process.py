"""Controls the bot or build in a pod, and fetches a build's output, trusting nothing it sends."""

import asyncio
import contextlib
import json
import signal
import tempfile
from pathlib import Path

import msgspec

from leitai_core.bot_log import HEAD_BYTES, TAIL_BYTES, killed_line
from leitai_core.errors import LeitaiError
from leitai_core.rejection import RejectionError
from leitai_runner.pods import wire
from leitai_runner.pods.pod import Pod
from leitai_runner.pods.state import pod_failed
from leitai_runner.processes.bot_process import Exit, last_lines
from leitai_runner.sandbox.init import MEASURE, SECONDS
from leitai_runner.sandbox.plan import ExitReport
from leitai_runner.sandbox.process import KILL_SECONDS, ConfinedProcess
from leitai_runner.uploads.built_archive import MAX_ARCHIVE_BYTES, pack, unpack
from leitai_runner.uploads.recipe import Recipe

_MAX_REPORT_BYTES = 4 << 10
_MAX_LOG_BYTES = HEAD_BYTES + TAIL_BYTES + 100
_LOG_PAUSE_SECONDS = 0.02
"""A pause between reads, so that a bot that prints a byte at a time costs the runner no more."""
_LAST_LOG_SECONDS = 5
_PACK_SECONDS = 300
_MAX_REFUSAL_BYTES = 32 << 10
_REFUSALS = ("BAD_BOT", "BUILD_FAILED", "BUILD_TOO_LARGE")


class PodProcess(ConfinedProcess):
    def __init__(
        self, pod: Pod, log: Path, address: str = "", ticket: str = "", *, keeps_pod: bool = False
    ) -> None:
        """Start the pod's command. `keeps_pod` leaves the pod in place, to fetch its output."""
        super().__init__()
        self._pod = pod
        self._log = log
        self._keeps_pod = keeps_pod
        self._reader, self._writer = pod.control
        self._is_killed = False
        log.write_bytes(b"")
        self._send(wire.frame(json.dumps([address, ticket]).encode()))
        self.exited = asyncio.create_task(self._wait())

    def kill(self) -> None:
        if not self.exited.done() and not self._is_killed:
            self._is_killed = True
            with contextlib.suppress(OSError, RuntimeError):
                self._writer.write_eof()
            stuck = asyncio.get_running_loop().call_later(KILL_SECONDS, self._pod.disconnect)
            self.exited.add_done_callback(lambda _: stuck.cancel())

    def _send(self, data: bytes) -> None:
        if not self._is_killed and not self._writer.is_closing():
            self._writer.write(data)

    async def _wait(self) -> Exit:
        copying = asyncio.create_task(self._copy_log())
        try:
            report = await self._follow()
            await asyncio.wait([copying], timeout=_LAST_LOG_SECONDS)
            if copying.done():
                copying.result()
        finally:
            copying.cancel()
            self._on_exit()
            if not self._keeps_pod:
                self._pod.remove()
        if report.breach:
            with self._log.open("ab") as log:
                log.write(killed_line(report.breach))
        return Exit(last_lines=last_lines(self._log), **report._asdict())

    async def _follow(self) -> ExitReport:
        has_started = False
        try:
            while (kind := await self._reader.readexactly(1)) != wire.ENDED:
                if kind == MEASURE:
                    self._on_cpu_wait(await self._reader.readexactly(SECONDS.size))
                elif self._unacknowledged:
                    has_started |= kind == wire.STARTED
                    self._on_acknowledgement()
                else:
                    raise ValueError("an answer to no order")
            return _parse_report(await read_message(self._reader, _MAX_REPORT_BYTES))
        except (ValueError, IndexError) as error:
            return ExitReport(fault=f"its pod sent what cannot be read ({error})")
        except (OSError, EOFError):
            report = await self._pod.diagnose_loss()
        if report.breach and not has_started:
            return ExitReport(fault=f"its pod was killed before the bot started: {report.breach}")
        return report

    async def _copy_log(self) -> None:
        room = _MAX_LOG_BYTES
        with self._log.open("ab", buffering=0) as log:
            while room and (data := await _read_some(self._pod.log, room)):
                log.write(data)
                room -= len(data)
                await asyncio.sleep(_LOG_PAUSE_SECONDS)


async def read_message(reader: asyncio.StreamReader, max_bytes: int) -> bytes:
    if (size := int.from_bytes(await reader.readexactly(wire.LENGTH_BYTES))) > max_bytes:
        raise ValueError(f"a message of {size:,} bytes")
    return await reader.readexactly(size)


async def _read_some(reader: asyncio.StreamReader, max_bytes: int) -> bytes:
    try:
        return await reader.read(max_bytes)
    except OSError:
        return b""


def _parse_report(message: bytes) -> ExitReport:
    report = msgspec.json.decode(message, type=ExitReport)
    usage = (report.cpu_ms or 0, report.peak_memory_bytes or 0)
    if not -signal.NSIG < report.code < 256 or not all(0 <= each < 1 << 53 for each in usage):
        raise ValueError("a number out of range")
    return report


async def fetch_build_output(pod: Pod, recipe: Recipe, scratch: Path) -> bytes:
    """Read the built archive from a pod, and repack it in a temporary folder under `scratch`."""
    reader, _ = pod.control
    try:
        async with asyncio.timeout(_PACK_SECONDS):
            if await reader.readexactly(1) == wire.REFUSED:
                raise _refusal(await read_message(reader, _MAX_REFUSAL_BYTES))
            archive = await read_message(reader, MAX_ARCHIVE_BYTES)
    except ValueError as error:
        raise _unusable(str(error)) from None
    except (OSError, EOFError):
        report = await pod.diagnose_loss()
        raise _unusable(report.breach) if report.breach else pod_failed(f"{report.fault}") from None
    pod.remove()
    return await asyncio.to_thread(repack, archive, recipe, scratch)


def repack(archive: bytes, recipe: Recipe, scratch: Path) -> bytes:
    """Unpack and pack again, so that the ladder stores only the runner's own archive and recipe."""
    with tempfile.TemporaryDirectory(dir=scratch, ignore_cleanup_errors=True) as work:
        try:
            unpack(archive, Path(work, "built"))
        except LeitaiError:
            raise _unusable("it is damaged, or too large") from None
        return pack(recipe, Path(work, "built"))


def _refusal(message: bytes) -> RejectionError:
    code, cause, remedy = msgspec.json.decode(message, type=tuple[str, str, str])
    return RejectionError(code, cause, remedy) if code in _REFUSALS else _unusable("it is refused")


def _unusable(why: str) -> RejectionError:
    return RejectionError(
        "BUILD_FAILED",
        f"What the build made cannot be taken: {why}.",
        "Have it leave only what the bot needs.",
    )

"""The runner's handle on a sandboxed process, and the pausing logic that it shares with pods."""

import abc
import asyncio
import contextlib
import json
import os
import socket
import subprocess
import sys
from pathlib import Path

from leitai.v1.referee_pb2 import CpuWait
from leitai_runner.processes.bot_process import CpuWaitAnswers, Exit, last_lines
from leitai_runner.sandbox import cgroup
from leitai_runner.sandbox.init import FREEZE, MEASURE, PERIOD, SECONDS, THAW
from leitai_runner.sandbox.memory_file import memory_file
from leitai_runner.sandbox.plan import ExitReport, Plan

KILL_SECONDS = 30
"""How long init has to end the bot, before the runner gives up on init itself."""


class ConfinedProcess(abc.ABC):
    """Pauses, resumes and measures a bot through the commands that `sandbox.init` accepts.

    A subclass carries those commands to a sandbox or a pod, and passes back init's replies.
    """

    exited: asyncio.Task[Exit]
    """Done once the bot and all its child processes are gone."""

    def __init__(self) -> None:
        self._state = THAW
        self._unacknowledged = 1
        """Replies that init still owes. The first says that the bot has started."""
        self._settled = asyncio.Event()
        self._cpu_waits = CpuWaitAnswers()

    async def settle(self) -> None:
        await self._settled.wait()

    def pause(self) -> None:
        self._set_state(FREEZE)

    def resume(self) -> None:
        self._set_state(THAW)

    async def cpu_wait(self, since: float, answered_at: float = 0) -> CpuWait:
        with contextlib.suppress(OSError):
            self._send(MEASURE)
            self._send(PERIOD.pack(since, answered_at))
        return await self._cpu_waits.next()

    @abc.abstractmethod
    def _send(self, data: bytes) -> None:
        """Send one message to init. May raise `OSError` if init is gone."""

    def _set_state(self, command: bytes) -> None:
        if command != self._state and not self.exited.done():
            self._state = command
            with contextlib.suppress(OSError):
                self._send(command)
                self._unacknowledged += 1
                self._settled.clear()

    def _on_acknowledgement(self) -> None:
        self._unacknowledged -= 1
        if not self._unacknowledged:
            self._settled.set()

    def _on_cpu_wait(self, packed_seconds: bytes) -> None:
        self._cpu_waits.give(CpuWait(seconds=SECONDS.unpack(packed_seconds)[0]))

    def _on_exit(self) -> None:
        self._cpu_waits.close()
        self._settled.set()


class SandboxProcess(ConfinedProcess):
    """Starts a sandbox under a supervisor process, and waits for its exit report."""

    def __init__(self, plan: Plan, log: Path, *, keeps_folder: bool = False) -> None:
        super().__init__()
        self.folder: int | None = None
        """With `keeps_folder`, a descriptor of the bot's folder. The caller must close it."""
        self._keeps_folder = keeps_folder
        self._log = log
        self._cgroup = plan.cgroup
        self._loop = asyncio.get_running_loop()
        self._init, init_end = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self._init.setblocking(False)
        with (
            init_end,
            log.open("wb") as log_file,
            os.fdopen(memory_file(json.dumps(plan).encode())) as plan_file,
        ):
            files = [init_end.fileno(), log_file.fileno()]
            self._supervisor = subprocess.Popen(
                [sys.executable, "-P", "-m", "leitai_runner.sandbox.supervisor", *map(str, files)],
                stdin=plan_file,
                stdout=subprocess.PIPE,
                pass_fds=files,
                # In its own session, so that it survives Ctrl-C and can clean up.
                start_new_session=True,
            )
        self._loop.add_reader(self._init.fileno(), self._on_readable)
        self.exited = asyncio.create_task(self._wait())

    def kill(self) -> None:
        if not self.exited.done():
            with contextlib.suppress(OSError):
                self._init.shutdown(socket.SHUT_WR)
            stuck = self._loop.call_later(KILL_SECONDS, self._supervisor.kill)
            self.exited.add_done_callback(lambda _: stuck.cancel())

    def _send(self, data: bytes) -> None:
        self._init.send(data)

    def _on_readable(self) -> None:
        try:
            message, folders, _, _ = socket.recv_fds(self._init, 1 + SECONDS.size, 1)
        except BlockingIOError:
            return
        except ConnectionError:
            message, folders = b"", []
        for folder in folders:
            if self._keeps_folder:
                self.folder = folder
            else:
                os.close(folder)
        if not message:
            self._loop.remove_reader(self._init.fileno())
        elif message.startswith(MEASURE):
            self._on_cpu_wait(message[1:])
        else:
            self._on_acknowledgement()

    async def _wait(self) -> Exit:
        # Not in a thread, since a runner may have more sandboxes than its pool has threads.
        reader = asyncio.StreamReader()
        pipe, _ = await self._loop.connect_read_pipe(
            lambda: asyncio.StreamReaderProtocol(reader), self._supervisor.stdout
        )
        try:
            # The supervisor's output ends only as it exits.
            output = await reader.read()
        finally:
            pipe.close()
            self._loop.remove_reader(self._init.fileno())
            self._init.close()
            self._on_exit()
        self._supervisor.wait()
        report = ExitReport(fault="its supervisor was lost")
        if output:
            report = ExitReport(*json.loads(output))
        elif self._cgroup:
            await asyncio.to_thread(cgroup.remove, self._cgroup)
        return Exit(last_lines=last_lines(self._log), **report._asdict())
